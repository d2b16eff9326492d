package org.rocmaudit.internal.model.target;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Takes the name of a GPU out of a line that lspci, rocminfo, glxinfo or /proc/cpuinfo printed. */
final class PastedLine {
    private static final String VENDOR = "[AMD/ATI]";

    private PastedLine() {}

    /**
     * The GPUs that the line names, separated by commas. Empty for lspci's line of a card's bridge or sound device. A
     * line from none of these tools is returned as it is.
     *
     * @param processorOf looks up one product, chip or device number
     */
    static String names(String line, Function<String, Optional<String>> processorOf) {
        if (!line.contains(" ") && !line.contains("amdhsa")) {
            return line;
        }
        if (line.contains(VENDOR) || line.matches("[^,]*\\[(AMD )?(Radeon|Instinct) .*")) {
            return processorInLspci(line, processorOf);
        }
        // Drops a label such as "Marketing Name:", the triple before a target, and details of the driver or CPU.
        String names = line.replaceFirst("(?i)^\\s*((marketing|model) )?name\\s*:\\s", "")
                .replaceAll("[a-z0-9-]*amdgcn-amd-amdhsa-[a-z]*-", "")
                .replaceAll("(?i) \\(radeonsi,.*\\)| [0-9]+-core processor", "");
        // "Ryzen ... w/ Radeon 780M" means the 780M, and "Ryzen ... with Radeon Graphics" means the Ryzen.
        // Anything else after "with" is a second GPU.
        return names.replaceAll("(?i)[^,;]*ryzen[^,;]* (w/|with) (?=radeon ([0-9]{3}M|80[0-9]0S))", "")
                .replaceAll("(?i) (w/|with) radeon (vega )?(mobile )?(graphics|gfx)", "")
                .replaceAll("(?i) (w/|with) ", ",");
    }

    private static String processorInLspci(String line, Function<String, Optional<String>> processorOf) {
        if (line.matches("(?i).*\\b(bridge|port|audio|usb|serial bus)\\b.*")) {
            return "";
        }
        String device = line.contains(VENDOR) ? line.substring(line.lastIndexOf(VENDOR) + VENDOR.length()) : line;
        for (String name : guesses(device)) {
            Optional<String> processor = processorOf.apply(name);
            if (processor.isPresent()) {
                return processor.get();
            }
        }
        throw new UsageException("unknown GPU '" + device.strip() + "'; give the gfx name that rocminfo prints");
    }

    /**
     * The names to look up for a device such as "Navi 31 [Radeon RX 7900 XTX] [1002:744c]", the most reliable first:
     * PCI device number, Instinct product, chip, Radeon product. The order matters because pci.ids gives two
     * generations of Instinct one chip name, and one Radeon number to two chips.
     */
    private static List<String> guesses(String device) {
        List<String> names = new ArrayList<>();
        captures("(?:\\[1002:|Device )([0-9a-f]{4})\\b", device).forEach(number -> names.add("Device " + number));
        names.addAll(captures("\\[(Instinct [^/\\]]*)", device));
        List<String> chipWords = Words.split(device.replaceFirst("[\\[(/].*", ""), "\"");
        for (int end = chipWords.size(); end > 0; end--) {
            String chip = Words.spaced(chipWords.subList(0, end));
            names.add("Chip " + chip);
            names.add(chip);
        }
        names.addAll(captures("\\[(?:AMD )?(Radeon [^/\\]]*)", device));
        return names;
    }

    private static List<String> captures(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
