package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one of Tensile's MessagePack files refers to.
 *
 * @param parts the files that it names, most of them without their suffix
 * @param kernels the names of the kernels that the file's solutions launch
 */
public record TensileIndex(List<String> parts, NameHashes kernels) {
    public static final String HELPERS = "Kernels.so-000-";
    public static final String MAPPING = "TensileLiteLibrary_lazy_";
    public static final String TRANSFORM = "hipblasltTransform.hsaco";
    public static final String OPERATIONS = "hipblasltExtOpLibrary.dat";

    private static final Pattern NAME =
            Pattern.compile("TensileLibrary(?:_lazy)?(?:_(gfx[0-9a-z-]+?)(?:-xnack[+-])?)?\\.(?:dat|yaml)(?:\\.zlib)?");

    /** Whether Tensile made a file of this name. */
    public static boolean isTensileFile(String name) {
        return name.startsWith(ElfFacts.TENSILE_INDEX) || name.startsWith("Kernels.so-");
    }

    /** The processor that a file of this name is the index for; the empty string for one that is for all. */
    public static Optional<String> processorOf(String fileName) {
        Matcher name = fileName.startsWith(ElfFacts.TENSILE_INDEX) ? NAME.matcher(fileName) : null;
        return name != null && name.matches() ? Optional.of(requireNonNullElse(name.group(1), "")) : Optional.empty();
    }
}
