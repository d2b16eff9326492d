package org.rocmaudit.internal.slim.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.process.Workers;

/**
 * What makes an image of the files that {@code extract} writes.
 *
 * @param configuration the JSON document of the source, whose layers and history are replaced
 * @param annotations those of the source's manifest
 * @param step the command for the history, such as "rocm-audit extract --target gfx1100"
 * @param source names the input in the history
 * @param latest the time of SOURCE_DATE_EPOCH, or null
 * @param keptLayers stores the layers that lie below the files; none if all goes into one layer
 */
public record NewImage(
        String configuration,
        Map<String, String> annotations,
        String step,
        String source,
        @Nullable Instant latest,
        Workers.IoFunction<LayerBlobs, List<LayerBlobs.Layer>> keptLayers) {
    /** The source's configuration for these layers. The last one is the new one. */
    byte[] configurationFor(List<LayerBlobs.Layer> layers) throws IOException {
        Map<Object, Object> keys = new LinkedHashMap<>((Map<?, ?>) Json.read(configuration.getBytes(UTF_8), Map.class));
        List<Object> history = new ArrayList<>(historyOf(keys.get("history"), layers.size() - 1));
        Object created = latest == null ? keys.getOrDefault("created", Instant.EPOCH.toString()) : latest.toString();
        Map<String, Object> last = new TreeMap<>(Map.of("created_by", step, "comment", "from " + source));
        last.put("created", created);
        history.add(last);
        // Runtimes read these keys whatever their case.
        keys.keySet().removeIf(key -> key.toString().matches("(?i)rootfs|history"));
        List<String> diffIds =
                layers.stream().map(layer -> layer.diffId().toString()).toList();
        keys.put("rootfs", new TreeMap<>(Map.of("type", "layers", "diff_ids", diffIds)));
        keys.put("history", history);
        return Json.compact(keys);
    }

    /** Tools demand one step for each layer, so a history that has another number is replaced by blank steps. */
    private static List<?> historyOf(@Nullable Object source, int layers) {
        List<?> steps = source instanceof List<?> list && layers > 0 ? list : List.of();
        long withLayer = steps.stream()
                .filter(step -> !(step instanceof Map<?, ?> keys && Boolean.TRUE.equals(keys.get("empty_layer"))))
                .count();
        return withLayer == layers ? steps : Collections.nCopies(layers, Map.of());
    }
}
