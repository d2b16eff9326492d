package org.rocmaudit.internal.support.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;

/** A mounted file system of this machine. */
public record Mount(String point, String type, boolean noexec) {
    /** The mounts in /proc/self/mounts, or none where the system has no /proc. */
    public static List<Mount> all() {
        List<Mount> mounts = new ArrayList<>();
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/mounts"), ISO_8859_1)) {
                List<String> fields = Words.fields(line, ' ');
                // The fields are those of fstab(5), where \040 stands for a space.
                String point = Names.decode(fields.get(1).replace("\\040", " ").getBytes(ISO_8859_1));
                mounts.add(new Mount(point, fields.get(2), fields.get(3).contains("noexec")));
            }
            return mounts;
        } catch (IOException notLinux) {
            return List.of();
        }
    }

    public static boolean forbidsExecution(Path directory) {
        Mount innermost = null;
        for (Mount mount : all()) {
            boolean holdsDirectory = (directory + "/").startsWith(PosixPath.join(mount.point, ""));
            if (holdsDirectory && (innermost == null || mount.point.length() >= innermost.point.length())) {
                innermost = mount;
            }
        }
        return innermost != null && innermost.noexec;
    }
}
