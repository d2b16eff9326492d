package org.rocmaudit.internal.model.facts;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a file system records of a file, besides its mode and time. Most files of an input share one instance.
 *
 * @param userName empty unless a tar archive gives it, and so is the group's
 * @param attributes the extended attributes, file capabilities among them
 * @param device null unless the entry is a device or a named pipe
 */
public record Metadata(
        int user,
        int group,
        String userName,
        String groupName,
        Map<String, String> attributes,
        boolean hasHoles,
        @Nullable Device device) {
    public static final Metadata ROOT = ownedBy(0, 0);

    /** The numbers of a device, which are zero for a pipe. */
    public record Device(Kind kind, int major, int minor) {
        /** Each kind has its bits in the st_mode of stat(2). */
        public enum Kind {
            PIPE(0010000),
            CHARACTER(0020000),
            BLOCK(0060000);

            public final int modeBits;

            Kind(int modeBits) {
                this.modeBits = modeBits;
            }
        }
    }

    public static Metadata ownedBy(int user, int group) {
        return new Metadata(user, group, "", "", Map.of(), false, null);
    }

    public Metadata with(Map<String, String> newAttributes, boolean withHoles) {
        return new Metadata(user, group, userName, groupName, newAttributes, withHoles, device);
    }
}
