package org.rocmaudit.internal.model.facts;

import java.util.Map;

/**
 * Whose a file is, by number.
 *
 * @param attributes its extended attributes, capabilities among them, which only a tar archive gives
 */
public record Owner(int user, int group, Map<String, String> attributes) {
    public static final Owner ROOT = new Owner(0, 0, Map.of());

    public static Owner of(int user, int group, Map<String, String> attributes) {
        return user == 0 && group == 0 && attributes.isEmpty() ? ROOT : new Owner(user, group, attributes);
    }
}
