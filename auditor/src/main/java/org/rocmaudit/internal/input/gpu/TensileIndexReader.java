package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.msgpack.core.MessageUnpacker;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Compression;

/**
 * Reads which files and kernels Tensile's .dat files refer to. They are MessagePack, which has no magic, so they are
 * recognised by name. An index, such as TensileLibrary_lazy_gfx90a.dat, names parts that are loaded on demand; a part
 * lists solutions, each of which launches a kernel.
 */
public final class TensileIndexReader {
    private static final byte[] NAME = "name".getBytes(ISO_8859_1);
    private static final byte[] KERNEL_NAME = "kernelName".getBytes(ISO_8859_1);
    private static final int MAX_DEPTH = 200;
    private static final int LONGEST_NAME = 255;
    private static final int SMALL_INDEX = 1 << 20;

    private final MessageUnpacker data;
    private final Limits limits;
    private final Set<String> parts = new LinkedHashSet<>();
    private final LongStream.Builder kernels = LongStream.builder();

    private enum Kind {
        /** Names the parts that are loaded on demand. */
        LAZY_INDEX,
        /** Has no parts and can be over 100 MB, so it is only checked to be whole. */
        LARGE_INDEX,
        PART,
        /** Maps the numbers of solutions to their parts. */
        MAPPING,
        /** Maps GPUs to the code objects of hipBLASLt's extra operations. */
        OPERATIONS
    }

    private TensileIndexReader(MessageUnpacker data, Limits limits) {
        this.data = data;
        this.limits = limits;
    }

    public static boolean recognises(String path) {
        return (path.endsWith(".dat") || path.endsWith(".dat.zlib"))
                && kindOf(PosixPath.name(path), 0).isPresent();
    }

    private static Optional<Kind> kindOf(String name, long size) {
        if (TensileIndex.processorOf(name).isPresent()) {
            return Optional.of(name.contains("_lazy") || size < SMALL_INDEX ? Kind.LAZY_INDEX : Kind.LARGE_INDEX);
        }
        if (name.startsWith(ElfFacts.TENSILE_INDEX + "_")) {
            return Optional.of(Kind.PART);
        }
        if (name.startsWith(TensileIndex.MAPPING)) {
            return Optional.of(Kind.MAPPING);
        }
        boolean isOperations = name.startsWith(TensileIndex.OPERATIONS.replace(".dat", ""));
        return isOperations ? Optional.of(Kind.OPERATIONS) : Optional.empty();
    }

    public static TensileIndex read(Cursor content, String path, ReadContext context) throws IOException {
        Kind kind = kindOf(PosixPath.name(path), content.length()).orElseThrow();
        if (!path.endsWith(".zlib")) {
            return parse(content, kind, context.limits());
        }
        try (BulkStream inflated = context.decompressor().onDemand(Compression.ZLIB, content)) {
            return parse(inflated, kind, context.limits());
        }
    }

    private static TensileIndex parse(InputStream in, Kind kind, Limits limits) throws IOException {
        return Msgpack.readLarge(in, "the Tensile index", data -> new TensileIndexReader(data, limits).index(kind));
    }

    private TensileIndex index(Kind kind) throws IOException {
        switch (kind) {
            case MAPPING -> {
                for (int left = data.unpackMapHeader(); left > 0; left--) {
                    data.skipValue();
                    addPart(data.unpackString());
                }
            }
            case OPERATIONS -> walkMap(0);
            default -> readLibrary(kind);
        }
        // Looking for more after the end is also what checks a compressed index's checksum.
        if (data.hasNext()) {
            throw new BadInputException("the Tensile index has extra data after its end");
        }
        return new TensileIndex(List.copyOf(parts), NameHashes.of(kernels.build()));
    }

    private void readLibrary(Kind kind) throws IOException {
        Set<String> keys = new HashSet<>();
        Msgpack.readMap(data, key -> {
            keys.add(key);
            if (kind == Kind.LAZY_INDEX && key.equals("library")) {
                walk(0);
            } else if (kind == Kind.PART && key.equals("solutions")) {
                for (int left = data.unpackArrayHeader(); left > 0; left--) {
                    readSolution();
                }
            } else {
                data.skipValue();
            }
        });
        if (!keys.contains("library")) {
            throw new BadInputException("the Tensile index has no 'library'");
        }
    }

    /** Tensile names a solution after its kernel. In TensileLite, several solutions may share one. */
    private void readSolution() throws IOException {
        byte[] kernel = {};
        for (int left = data.unpackMapHeader(); left > 0; left--) {
            byte[] key = Msgpack.rawString(data);
            if (Arrays.equals(key, KERNEL_NAME) || (Arrays.equals(key, NAME) && kernel.length == 0)) {
                kernel = Msgpack.rawString(data);
            } else {
                data.skipValue();
            }
        }
        if (kernel.length > 0) {
            kernels.add(NameHashes.hash(kernel, 0, kernel.length));
        }
    }

    /** Reads one value, and collects the parts that it names at any depth. Returns it if it is a string, or else "". */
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

    /** A part is named by the "value" of a map whose "type" is "Placeholder", or by a "co_path". */
    private void walkMap(int depth) throws IOException {
        String type = "";
        String name = "";
        for (int left = data.unpackMapHeader(); left > 0; left--) {
            String key = walk(depth + 1);
            String value = walk(depth + 1);
            switch (key) {
                case "type" -> type = value;
                case "value" -> name = value;
                case "co_path" -> addPart(PosixPath.name(value));
                default -> {}
            }
        }
        if (type.equals("Placeholder")) {
            addPart(name);
        }
    }

    private void addPart(String name) throws BadInputException {
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            throw new BadInputException("a placeholder of the Tensile index has no usable name");
        }
        parts.add(name);
        limits.check(Limit.CODE_OBJECTS, parts.size(), "the number of placeholders");
    }
}
