package org.rocmaudit.internal.model.target;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Takes the name of a GPU out of a line that lspci, rocminfo, glxinfo or /proc/cpuinfo printed. */
final class PastedLine {
    private static final String VENDOR = "[AMD/ATI]";

    private PastedLine() {}

    /**
     * Any other line stays as it is, and that of a card's bridge or sound device names nothing.
     *
     * @param processorOf looks up one product, chip or device number
     */
    static String names(String line, Function<String, Optional<String>> processorOf) {
        if (!line.contains(" ") && !line.contains("amdhsa")) {
            return line;
        }
        if (line.contains(VENDOR) || line.matches("[^,]*\\[(AMD )?(Radeon|Instinct) .*")) {
            String device = line.contains(VENDOR) ? line.substring(line.lastIndexOf(VENDOR) + VENDOR.length()) : line;
            return line.matches("(?i).*\\b(bridge|port|audio|usb|serial bus)\\b.*")
                    ? ""
                    : guesses(device)
                            .flatMap(name -> processorOf.apply(name).stream())
                            .findFirst()
                            .orElseThrow(() -> new UsageException(
                                    "unknown GPU '" + device.strip() + "'; give the gfx name that rocminfo prints"));
        }
        return line.replaceFirst("(?i)^\\s*((marketing|model) )?name\\s*:\\s", "")
                .replaceAll("[a-z0-9-]*amdgcn-amd-amdhsa-[a-z]*-", "")
                .replaceAll("(?i) \\(radeonsi,.*\\)| [0-9]+-core processor", "")
                // A processor's own graphics say more than its name where they have a number. Any other GPU is a second
                // one.
                .replaceAll("(?i)[^,;]*ryzen[^,;]* (w/|with) (?=radeon ([0-9]{3}M|80[0-9]0S))", "")
                .replaceAll("(?i) (w/|with) radeon (vega )?(mobile )?(graphics|gfx)", "")
                .replaceAll("(?i) (w/|with) ", ",");
    }

    /** The surest first. pci.ids gives two generations of Instinct one chip name, and one Radeon number to two chips. */
    private static Stream<String> guesses(String device) {
        Stream<String> numbers = Pattern.compile("(?:\\[1002:|Device )([0-9a-f]{4})\\b")
                .matcher(device)
                .results()
                .map(number -> "Device " + number.group(1));

        Stream<String> products = Pattern.compile("\\[(Instinct [^/\\]]*)")
                .matcher(device)
                .results()
                .map(product -> product.group(1));
        List<String> chip = Words.split(device.replaceFirst("[\\[(/].*", ""), "\"");
        Stream<String> chips = IntStream.iterate(chip.size(), end -> end > 0, end -> end - 1)
                .mapToObj(end -> Words.spaced(chip.subList(0, end)))
                .flatMap(name -> Stream.of("Chip " + name, name));
        Stream<String> others = Pattern.compile("\\[(?:AMD )?(Radeon [^/\\]]*)")
                .matcher(device)
                .results()
                .map(product -> product.group(1));
        return Stream.of(numbers, products, chips, others).flatMap(names -> names);
    }
}
