package org.rocmaudit.internal.model.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Finds the processor of a product such as "Radeon RX 7900 XTX", whatever the case, spacing and brand words. */
final class Products {
    /** The words that tell no two GPUs apart: brands, memory sizes, and the variants of a board. */
    private static final Pattern FILLER =
            Pattern.compile("amd|radeon|instinct|rx|pro|ai|tm|r|graphics|gpu|[0-9]+gb|oem|oam|hf|vf|mxgpu");

    private final List<Product> products = new ArrayList<>();
    private final Map<String, String> aliases;

    private record Product(String name, String key, String processor) {
        String label() {
            return name + " (" + processor + ")";
        }
    }

    /** {@code aliases} has each processor's patterns, separated by commas. */
    Products(Collection<Processor> processors, Map<String, String> aliases) {
        this.aliases = aliases;
        for (Processor processor : processors) {
            for (String name : processor.productNames()) {
                if (!key(name).isEmpty()) {
                    products.add(new Product(name.strip(), key(name), processor.name()));
                }
            }
        }
    }

    /** The form in which names are compared: "AMD Radeon RX 7900 XTX" and "rx7900xtx" both become "7900xtx". */
    private static String key(String name) {
        return joinWithoutFiller(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", " "));
    }

    private static String joinWithoutFiller(String words) {
        return Words.split(words).stream()
                .filter(word -> !FILLER.matcher(word).matches())
                .collect(joining(" "))
                // The digit after Ryzen is a price class, which people leave out.
                .replaceFirst("^ryzen [3579] ", "ryzen")
                .replace(" ", "")
                // Brand words that were typed without a space, as in "rx7900".
                .replaceFirst("^(amd|radeon|instinct|rx|pro|ai)+(?=[0-9]|[a-z]{1,2}[0-9]|vega|vii)", "");
    }

    private Optional<String> ofAlias(String key) {
        for (Map.Entry<String, String> row : aliases.entrySet()) {
            for (String alias : Words.fields(row.getValue().toLowerCase(Locale.ROOT), ',')) {
                // A hyphen separates words, except in a range such as [0-9].
                if (!alias.isBlank()
                        && new Glob(joinWithoutFiller(alias.replaceAll("-(?![^\\[]*\\])", " "))).matches(key)) {
                    return Optional.of(row.getKey());
                }
            }
        }
        return Optional.empty();
    }

    /**
     * A name without its last letters, such as RX 7900, is accepted if all the products that it fits share a processor.
     */
    Optional<String> processorOf(String typed) {
        String key = key(typed);
        List<Product> matching =
                products.stream().filter(product -> product.key().equals(key)).toList();
        Optional<String> aliased = matching.isEmpty() ? ofAlias(key) : Optional.empty();
        if (aliased.isPresent()) {
            return aliased;
        }
        if (matching.isEmpty() && key.matches(".*[0-9]")) {
            matching = products.stream()
                    .filter(product -> product.key().startsWith(key)
                            && !Character.isDigit(product.key().charAt(key.length())))
                    .toList();
        }
        if (matching.stream().map(Product::processor).distinct().count() > 1) {
            throw new UsageException("'" + typed + "' may be several GPUs; name one of: "
                    + matching.stream().map(Product::label).collect(joining(", ")));
        }
        return matching.stream().map(Product::processor).findFirst();
    }

    List<String> nearest(String typed) {
        Map<String, String> byKey = new LinkedHashMap<>();
        products.forEach(product -> byKey.putIfAbsent(product.key(), product.label()));
        return Spelling.nearest(key(typed), byKey.keySet()).stream()
                .map(key -> requireNonNull(byKey.get(key)))
                .toList();
    }
}
