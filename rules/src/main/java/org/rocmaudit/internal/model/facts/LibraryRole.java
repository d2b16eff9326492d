package org.rocmaudit.internal.model.facts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;

/** The kinds of shared library that are known by name. libraries.txt lists the names; one can have several roles. */
public enum LibraryRole {
    /** A ROCm runtime, such as HIP. It holds no kernels for its callers. */
    RUNTIME,

    /** Compiles kernels at run time, as hipRTC does. */
    COMPILER,
    /** A ROCm library that holds or reaches kernels, such as rocBLAS. */
    COMPUTE,

    /** Not a library, but a source package of GPU code that is compiled into its users. */
    DEVICE,
    /** Not a library, but a program that only asks the runtime about the GPUs, as rocminfo does. */
    PROBE,
    /** A usual system library, which a tree or wheel may leave to the system. */
    SYSTEM,
    /** A system library all of whose symbols have a version. */
    VERSIONED,
    /** Brought by a driver or by the embedding process, so no package or image has to ship it. */
    HOST;

    private static final int HASH_DIGITS = 8;
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("libraries.txt"));
    private static final Map<String, Set<LibraryRole>> KNOWN = load();

    public boolean includes(String libraryName) {
        String stem = stem(libraryName);
        return KNOWN.getOrDefault(key(stem), Set.of()).contains(this)
                || ((this == SYSTEM || this == VERSIONED) && isInterpreter(libraryName));
    }

    public static boolean isKnown(String libraryName) {
        return KNOWN.containsKey(key(stem(libraryName))) || SYSTEM.includes(libraryName);
    }

    public boolean isRocm() {
        return this == RUNTIME || this == COMPILER || this == COMPUTE;
    }

    public static boolean isRocm(String libraryName) {
        return isRuntimeOrCompiler(libraryName) || COMPUTE.includes(libraryName);
    }

    public static List<String> rocmStems() {
        List<String> stems = new ArrayList<>();
        for (DataLine row : ROWS) {
            if (of(row).isRocm()) {
                stems.addAll(row.from(1));
            }
        }
        return stems;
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

    /** The file name before ".so", without the hash that auditwheel adds to a library that it copies into a wheel. */
    public static String stem(String libraryName) {
        String name = PosixPath.name(libraryName);
        int suffix = name.indexOf(".so");
        String stem = suffix < 0 ? name : name.substring(0, suffix);
        while (endsInHash(stem)) {
            stem = stem.substring(0, stem.length() - HASH_DIGITS - 1);
        }
        return stem;
    }

    private static boolean endsInHash(String stem) {
        int dash = stem.length() - HASH_DIGITS - 1;
        return dash > 0
                && stem.charAt(dash) == '-'
                && stem.chars().skip(dash + 1L).allMatch(c -> Character.digit(c, 16) >= 0);
    }

    public static boolean is(RuntimePart part, String libraryName) {
        return libraryName.contains(part.library()) && stem(libraryName).equals(part.library());
    }

    /** Spells a name as a Debian package would, without upper case or underscores, so that one map serves both. */
    private static String key(String stem) {
        return stem.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether the library is ld.so itself. */
    public static boolean isInterpreter(String libraryName) {
        String stem = stem(libraryName);
        return stem.startsWith("ld-linux") || stem.equals("ld64") || stem.equals("ld");
    }

    private static LibraryRole of(DataLine row) {
        return valueOf(row.first().toUpperCase(Locale.ROOT));
    }

    private static Map<String, Set<LibraryRole>> load() {
        Map<String, Set<LibraryRole>> known = new HashMap<>();
        for (DataLine line : ROWS) {
            LibraryRole role = of(line);
            for (String name : line.from(1)) {
                known.computeIfAbsent(key(name), key -> new HashSet<>()).add(role);
            }
        }
        return known;
    }
}
