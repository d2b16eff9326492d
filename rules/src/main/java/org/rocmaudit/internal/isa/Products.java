package org.rocmaudit.internal.isa;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** Finds a processor by the name of a product, however that is spelled and spaced. */
final class Products {
    private static final Set<String> BRANDS =
            Set.of("amd", "radeon", "instinct", "rx", "pro", "ai", "tm", "r", "graphics", "gpu");

    private final List<Product> products = new ArrayList<>();

    private record Product(String name, String key, String processor) {}

    Products(Collection<Processor> processors) {
        for (Processor processor : processors) {
            for (String name : processor.productNames()) {
                if (!key(name).isEmpty()) {
                    products.add(new Product(name.strip(), key(name), processor.name()));
                }
            }
        }
    }

    private static String key(String name) {
        String joined = Words.split(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", " ")).stream()
                .filter(word -> !BRANDS.contains(word))
                .collect(joining());
        return joined.replaceFirst("^(amd|radeon|instinct|rx|pro|ai)+(?=[0-9]|[a-z]{1,2}[0-9]|vega|vii)", "");
    }

    /** A name without its last letters, such as RX 7900, will do as long as all such products have one processor. */
    Optional<String> processorOf(String typed) {
        String key = key(typed);
        List<Product> matching =
                products.stream().filter(product -> product.key().equals(key)).toList();
        if (matching.isEmpty() && key.matches(".*[0-9]")) {
            matching = products.stream()
                    .filter(product -> product.key().startsWith(key)
                            && !Character.isDigit(product.key().charAt(key.length())))
                    .toList();
        }
        if (matching.stream().map(Product::processor).distinct().count() > 1) {
            throw new UsageException("'" + typed + "' may be several GPUs; name one of: "
                    + matching.stream()
                            .map(product -> product.name() + " (" + product.processor() + ")")
                            .collect(joining(", ")));
        }
        return matching.stream().map(Product::processor).findFirst();
    }

    List<String> nearest(String typed) {
        Map<String, String> byKey = new LinkedHashMap<>();
        products.forEach(
                product -> byKey.putIfAbsent(product.key(), product.name() + " (" + product.processor() + ")"));
        return Spelling.nearest(key(typed), byKey.keySet()).stream()
                .map(key -> requireNonNull(byKey.get(key)))
                .toList();
    }
}
