package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;

/** Tells from a symbol's prefix which ROCm library it belongs to. The prefixes are listed in symbols.txt. */
public final class SymbolOwners {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("symbols.txt"));

    private SymbolOwners() {}

    /** Whether the symbol names a file's own GPU code. With -fgpu-rdc, only that file's device link defines it. */
    public static boolean isOwnBundle(String symbol) {
        return symbol.startsWith("__hip_fatbin") || symbol.startsWith("__hip_gpubin_handle");
    }

    /** The library's name before ".so", such as libamdhip64 for hipMalloc. The longest prefix wins. */
    static Optional<String> of(String symbol) {
        String name = unmangled(symbol);
        String owner = null;
        int longest = 0;
        for (DataLine row : ROWS) {
            for (int i = 1; i < row.words().size(); i++) {
                String prefix = row.words().get(i);
                if (prefix.length() > longest && hasPrefix(name, prefix)) {
                    owner = row.first();
                    longest = prefix.length();
                }
            }
        }
        return Optional.ofNullable(owner);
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
