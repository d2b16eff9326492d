package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.msgpack.core.MessageUnpacker;
import org.rocmaudit.internal.model.facts.KpackReference;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** The table of contents of a kpack archive, and the reference to it that a split library holds. */
public record KpackContents(List<Item> items, boolean compressed, List<Long> blobOffsets) {
    /** One code object. The key names a bundle of a split library, and the ordinal is its blob in the archive. */
    public record Item(String key, String target, int ordinal, long size) {}

    static KpackContents read(MessageUnpacker data) throws IOException {
        List<Item> items = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        Map<String, String> settings = new HashMap<>();
        Msgpack.readMap(data, key -> {
            switch (key) {
                case "format_version" -> settings.put(key, Long.toString(data.unpackLong()));
                case "compression_scheme" -> settings.put(key, data.unpackString());
                case "toc" -> {
                    settings.put(key, "");
                    readItems(data, items);
                }
                case "blobs" -> {
                    for (int left = data.unpackArrayHeader(); left > 0; left--) {
                        offsets.add(numbers(data, "offset").getOrDefault("offset", 0L));
                    }
                }
                default -> data.skipValue();
            }
        });
        String scheme = settings.getOrDefault("compression_scheme", "none");
        String version = settings.getOrDefault("format_version", "1");
        if (!version.equals("1") || !(scheme.equals("none") || scheme.equals("zstd-per-kernel"))) {
            throw BadInputException.unknown("kpack format " + version + " with compression '" + scheme + "'");
        }
        if (!settings.containsKey("toc")) {
            throw new BadInputException("the table of contents has no 'toc'");
        }
        return new KpackContents(items, !scheme.equals("none"), offsets);
    }

    private static void readItems(MessageUnpacker data, List<Item> items) throws IOException {
        Msgpack.readMap(data, key -> {
            Msgpack.readMap(data, target -> {
                Map<String, Long> fields = numbers(data, "ordinal", "original_size");
                int ordinal = fields.getOrDefault("ordinal", -1L).intValue();
                items.add(new Item(key, target, ordinal, fields.getOrDefault("original_size", 0L)));
            });
        });
    }

    private static Map<String, Long> numbers(MessageUnpacker data, String... wanted) throws IOException {
        Map<String, Long> numbers = new HashMap<>();
        Msgpack.readMap(data, key -> {
            if (List.of(wanted).contains(key)) {
                numbers.put(key, data.unpackLong());
            } else {
                data.skipValue();
            }
        });
        return numbers;
    }

    /**
     * Reads where a split library looks for its code. {@code .rocm_kpack_ref} has a name and the search paths. Each
     * wrapper in {@code .hipFatBinSegment} has an index, and asks the archive for the key NAME#INDEX.
     */
    public static KpackReference reference(Cursor section, ByteBuffer wrappers) throws IOException {
        List<String> names = new ArrayList<>();
        List<String> paths = new ArrayList<>();
        Msgpack.read(section, ".rocm_kpack_ref", data -> {
            Msgpack.readMap(data, key -> {
                if (key.equals("kpack_search_paths")) {
                    for (int left = data.unpackArrayHeader(); left > 0; left--) {
                        paths.add(data.unpackString());
                    }
                } else if (key.equals("kernel_name")) {
                    names.add(data.unpackString());
                } else {
                    data.skipValue();
                }
            });
            return names;
        });
        if (names.isEmpty() || paths.isEmpty()) {
            throw new BadInputException(".rocm_kpack_ref lacks its kernel_name or its search paths");
        }
        SortedSet<Long> indexes = new TreeSet<>();
        for (int at = 0; at + BundleWrappers.SIZE <= wrappers.limit(); at += BundleWrappers.SIZE) {
            if (Binary.has(wrappers, at, "HIPK")) {
                indexes.add(Binary.u32(wrappers, at + 16));
            }
        }
        if (indexes.isEmpty()) {
            indexes.add(0L);
        }
        return new KpackReference(
                indexes.stream().map(index -> names.get(0) + "#" + index).toList(), paths);
    }
}
