package org.rocmaudit.internal.loader;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.text.DataLine;
import org.rocmaudit.internal.text.Resources;

/** What is known about a shared library from its name; the names are data, in libraries.txt. */
public enum LibraryRole {
    RUNTIME,
    COMPILER,
    COMPUTE,
    TENSILE,
    DEVICE,
    SYSTEM,
    HOST;

    private static final Set<String> KNOWN = load();

    public boolean includes(String libraryName) {
        String stem = stem(libraryName);
        return KNOWN.contains(key(name(), stem)) || (this == SYSTEM && isInterpreter(stem));
    }

    public static boolean isRocm(String libraryName) {
        return RUNTIME.includes(libraryName) || COMPILER.includes(libraryName) || COMPUTE.includes(libraryName);
    }

    /** Whether a Debian package is named after a library with this role, as libamdhip64-6 or librocblas4 are. */
    public boolean namesPackage(String packageName) {
        for (int end = 4; end <= packageName.length() && packageName.startsWith("lib"); end++) {
            boolean versionFollows = end == packageName.length()
                    || Character.isDigit(packageName.charAt(end))
                    || (end + 1 < packageName.length()
                            && packageName.charAt(end) == '-'
                            && Character.isDigit(packageName.charAt(end + 1)));
            if (versionFollows && KNOWN.contains(key(name(), packageName.substring(0, end)))) {
                return true;
            }
        }
        return false;
    }

    /** Package names have no upper case and no underscore. */
    private static String key(String role, String stem) {
        return (role + " " + stem).toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The file name before ".so". */
    public static String stem(String libraryName) {
        String name = PosixPath.name(libraryName);
        int suffix = name.indexOf(".so");
        return suffix < 0 ? name : name.substring(0, suffix);
    }

    private static boolean isInterpreter(String stem) {
        return stem.startsWith("ld-linux") || stem.equals("ld64") || stem.equals("ld");
    }

    private static Set<String> load() {
        Set<String> known = new HashSet<>();
        for (DataLine line : DataLine.parse(Resources.text("libraries.txt"))) {
            line.from(1).forEach(name -> known.add(key(line.first(), name)));
        }
        return known;
    }
}
