package org.rocmaudit.internal.facts;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.text.DataLine;
import org.rocmaudit.internal.text.Resources;

/** What is known about a shared library from its name; the names are data, in libraries.txt. */
public enum LibraryRole {
    RUNTIME,
    HIP,
    COMPILER,
    COMPUTE,
    TENSILE,
    DEVICE,
    SYSTEM,
    HOST;

    private static final Map<String, Set<LibraryRole>> KNOWN = load();

    public boolean includes(String libraryName) {
        String stem = stem(libraryName);
        return KNOWN.getOrDefault(key(stem), Set.of()).contains(this) || (this == SYSTEM && isInterpreter(stem));
    }

    public boolean isRocm() {
        return this == RUNTIME || this == COMPILER || this == COMPUTE;
    }

    public static boolean isRuntimeOrCompiler(String libraryName) {
        return RUNTIME.includes(libraryName) || COMPILER.includes(libraryName);
    }

    /** The roles of the library that a Debian package is named after, as libamdhip64-6 and librocblas4 are. */
    public static Set<LibraryRole> ofPackage(String packageName) {
        int end = packageName.length();
        Set<LibraryRole> roles = KNOWN.get(packageName);
        while (roles == null && end > 0 && "0123456789.-".indexOf(packageName.charAt(end - 1)) >= 0) {
            roles = KNOWN.get(packageName.substring(0, --end));
        }
        return roles == null ? Set.of() : roles;
    }

    /** The file name before ".so". */
    public static String stem(String libraryName) {
        String name = PosixPath.name(libraryName);
        int suffix = name.indexOf(".so");
        return suffix < 0 ? name : name.substring(0, suffix);
    }

    /** Package names have no upper case and no underscore. */
    private static String key(String stem) {
        return stem.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static boolean isInterpreter(String stem) {
        return stem.startsWith("ld-linux") || stem.equals("ld64") || stem.equals("ld");
    }

    private static Map<String, Set<LibraryRole>> load() {
        Map<String, Set<LibraryRole>> known = new HashMap<>();
        for (DataLine line : DataLine.parse(Resources.text("libraries.txt"))) {
            LibraryRole role = valueOf(line.first().toUpperCase(Locale.ROOT));
            line.from(1)
                    .forEach(name -> known.computeIfAbsent(key(name), key -> new HashSet<>())
                            .add(role));
        }
        return known;
    }
}
