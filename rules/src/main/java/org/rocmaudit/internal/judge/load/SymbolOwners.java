package org.rocmaudit.internal.judge.load;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;

/** Tells from a symbol's prefix which ROCm library it belongs to. The prefixes are listed in symbols.txt. */
public final class SymbolOwners {
    /** The library for each prefix. Of the prefixes of one name, the longest comes first. */
    private static final NavigableMap<String, String> BY_PREFIX = new TreeMap<>(Comparator.reverseOrder());

    static {
        for (DataLine row : DataLine.parse(Resources.text("symbols.txt"))) {
            row.from(1).forEach(prefix -> BY_PREFIX.putIfAbsent(prefix, row.first()));
        }
    }

    private SymbolOwners() {}

    /** Whether the symbol names a file's own GPU code. With -fgpu-rdc, only that file's device link defines it. */
    public static boolean isOwnBundle(String symbol) {
        return symbol.startsWith("__hip_fatbin") || symbol.startsWith("__hip_gpubin_handle");
    }

    /** The library's name before ".so", such as libamdhip64 for hipMalloc. The longest prefix wins. */
    static Optional<String> of(String symbol) {
        String name = unmangled(symbol);
        for (Map.Entry<String, String> row :
                BY_PREFIX.tailMap(name, /* inclusive= */ false).entrySet()) {
            if (row.getKey().charAt(0) != name.charAt(0)) {
                break;
            }
            if (hasPrefix(name, row.getKey())) {
                return Optional.of(row.getValue());
            }
        }
        return Optional.empty();
    }

    /** "hip" is the prefix of hipMalloc, but not of hipblasCreate. */
    private static boolean hasPrefix(String name, String prefix) {
        return name.length() > prefix.length()
                && name.startsWith(prefix)
                && (prefix.endsWith("_") || Character.isUpperCase(name.charAt(prefix.length())));
    }

    /** A C++ function outside any namespace is _Z, the length of its name, and the name. */
    private static String unmangled(String symbol) {
        int start = symbol.startsWith("_Z") ? 2 : 0;
        while (start > 0 && start < symbol.length() && Character.isDigit(symbol.charAt(start))) {
            start++;
        }
        return symbol.substring(start);
    }
}
