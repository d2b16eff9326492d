package org.rocmaudit.internal.facts;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file that a Tensile library opens first for a GPU.
 *
 * @param placeholders the parts that it loads on demand, each of which needs files of that name
 */
public record TensileIndex(List<String> placeholders) {
    private static final Pattern NAME =
            Pattern.compile("TensileLibrary(?:_lazy)?(?:_(gfx[0-9a-z-]+?)(?:-xnack[+-])?)?\\.(?:dat|yaml)(?:\\.zlib)?");

    /** The processor that a file of this name is the index for; the empty string for one that is for all. */
    public static Optional<String> processorOf(String fileName) {
        Matcher name = fileName.startsWith(ElfFacts.TENSILE_INDEX) ? NAME.matcher(fileName) : null;
        return name != null && name.matches() ? Optional.of(requireNonNullElse(name.group(1), "")) : Optional.empty();
    }
}
