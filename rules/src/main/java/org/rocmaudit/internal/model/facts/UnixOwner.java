package org.rocmaudit.internal.model.facts;

import java.util.Map;

/**
 * The numeric user and group of a file.
 *
 * @param attributes its extended attributes, capabilities among them, which only a tar archive gives
 */
public record UnixOwner(int user, int group, Map<String, String> attributes) {
    public static final UnixOwner ROOT = new UnixOwner(0, 0, Map.of());

    public static UnixOwner of(int user, int group, Map<String, String> attributes) {
        return user == 0 && group == 0 && attributes.isEmpty() ? ROOT : new UnixOwner(user, group, attributes);
    }
}
