package org.rocmaudit.internal.read.gpu;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.msgpack.core.MessageUnpacker;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.TensileIndex;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.BulkStream;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Limit;
import org.rocmaudit.internal.io.Limits;
import org.rocmaudit.internal.io.compress.Compression;

/** Reads the names that a Tensile index refers to. It is MessagePack with no magic, so its file name tells it. */
public final class TensileIndexReader {
    private static final int MAX_DEPTH = 200;
    private static final int LONGEST_NAME = 255;
    private static final int SMALL_INDEX = 1 << 20;

    private final MessageUnpacker data;
    private final Limits limits;
    private final Set<String> placeholders = new LinkedHashSet<>();

    private TensileIndexReader(MessageUnpacker data, Limits limits) {
        this.data = data;
        this.limits = limits;
    }

    public static boolean recognises(String path) {
        String name = PosixPath.name(path);
        return TensileIndex.processorOf(name).isPresent() && name.contains(".dat");
    }

    public static TensileIndex read(Cursor content, String path, ReadContext context) throws IOException {
        boolean lazy = PosixPath.name(path).contains("_lazy") || content.length() < SMALL_INDEX;
        if (!path.endsWith(".zlib")) {
            return parse(content, lazy, context.limits());
        }
        try (BulkStream inflated = context.decompressor().onDemand(Compression.ZLIB, content)) {
            return parse(inflated, lazy, context.limits());
        }
    }

    private static TensileIndex parse(InputStream in, boolean lazy, Limits limits) throws IOException {
        return Msgpack.readLarge(in, "the Tensile index", data -> new TensileIndexReader(data, limits).index(lazy));
    }

    /** A large index that is not lazy has no placeholders and can be over 100 MB, so it is only checked to be whole. */
    private TensileIndex index(boolean lazy) throws IOException {
        Set<String> keys = new HashSet<>();
        Msgpack.readMap(data, key -> {
            boolean wanted = key.equals("library") && keys.add(key) && lazy;
            if (wanted) {
                walk(0);
            }
            return wanted;
        });
        // Looking for more after the end is also what checks a compressed index's checksum.
        if (keys.isEmpty() || data.hasNext()) {
            throw new BadInputException(
                    "the Tensile index " + (keys.isEmpty() ? "has no 'library'" : "goes on after its end"));
        }
        return new TensileIndex(List.copyOf(placeholders));
    }

    /** Passes one value, and returns it if it is a string. */
    private String walk(int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new BadInputException("the Tensile index is nested more than " + MAX_DEPTH + " deep");
        }
        switch (data.getNextFormat().getValueType()) {
            case STRING -> {
                return data.unpackString();
            }
            case ARRAY -> {
                for (int left = data.unpackArrayHeader(); left > 0; left--) {
                    walk(depth + 1);
                }
            }
            case MAP -> walkMap(depth);
            default -> data.skipValue();
        }
        return "";
    }

    private void walkMap(int depth) throws IOException {
        String type = "";
        String name = "";
        for (int left = data.unpackMapHeader(); left > 0; left--) {
            String key = walk(depth + 1);
            String value = walk(depth + 1);
            type = key.equals("type") ? value : type;
            name = key.equals("value") ? value : name;
        }
        if (type.equals("Placeholder")) {
            if (name.isEmpty() || name.length() > LONGEST_NAME) {
                throw new BadInputException("a placeholder of the Tensile index has no usable name");
            }
            placeholders.add(name);
            limits.check(Limit.CODE_OBJECTS, placeholders.size(), "the number of placeholders");
        }
    }
}
