package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOSupplier;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.process.Backlog;

/** Recognises and reads the containers of GPU code that may lie in a section, in plain data or in a file. */
public final class PackedCode {
    public static final List<String> MAGICS = List.of(BundleReader.MAGIC, CompressedBundleReader.MAGIC);
    private static final int LONGEST_MAGIC = 64;

    private PackedCode() {}

    /** A container whose header is valid, and whose content has not been read yet. */
    public record Container(Packing kind, long length) {}

    public static Optional<Packing> kindOf(ByteBuffer head) {
        if (Binary.has(head, 0, BundleReader.MAGIC)) {
            return Optional.of(Packing.BUNDLE);
        }
        // Text that happens to begin with these letters has no zero in the high byte of the version.
        if (Binary.has(head, 0, CompressedBundleReader.MAGIC) && (head.limit() < 6 || head.get(5) == 0)) {
            return Optional.of(Packing.COMPRESSED_BUNDLE);
        }
        if (Binary.has(head, 0, OffloadBinaryReader.MAGIC)) {
            return Optional.of(Packing.OFFLOAD_BINARY);
        }
        if (Binary.has(head, 0, NvidiaReader.MAGIC)) {
            return Optional.of(Packing.FATBIN);
        }
        return CodeObjectReader.isHsa(head) ? Optional.of(Packing.CODE_OBJECT) : Optional.empty();
    }

    /** Checks the header at the cursor, which does not move. */
    public static Container peekContainer(Cursor at, Limits limits) throws IOException {
        ByteBuffer head = at.peek(LONGEST_MAGIC);
        Packing kind = kindOf(head).orElseThrow(() -> BadInputException.unknown("this kind of GPU code"));
        long length =
                switch (kind) {
                    case BUNDLE -> BundleReader.contents(at, limits).length();
                    case COMPRESSED_BUNDLE ->
                        CompressedBundleReader.header(at, limits).total();
                    case OFFLOAD_BINARY -> OffloadBinaryReader.length(at);
                    case FATBIN -> NvidiaReader.length(at);
                    default -> CodeObjectReader.impliedLength(head);
                };
        at.require(length, "the code object");
        return new Container(kind, length);
    }

    /** Moves past the container, even when its content is bad. A compressed one is read on another thread. */
    static IOSupplier<CodeGroup> read(Cursor at, Container container, ReadContext context) throws IOException {
        Cursor content = at.slice(container.length(), "the container");
        Packing kind = container.kind();
        if (kind == Packing.COMPRESSED_BUNDLE) {
            return context.decompressor()
                    .bundles()
                    .later(content, bundle -> CompressedBundleReader.read(bundle, context));
        }
        try {
            CodeGroup group =
                    switch (kind) {
                        case BUNDLE -> BundleReader.read(content, context);
                        case OFFLOAD_BINARY -> new CodeGroup(kind, OffloadBinaryReader.read(content, context));
                        case FATBIN -> new CodeGroup(kind, NvidiaReader.read(content, context.limits()));
                        default -> new CodeGroup(kind, List.of(CodeObjectReader.read(content, context)));
                    };
            return () -> group;
        } finally {
            content.finish();
        }
    }

    /** Reads containers that follow one another with only zeros between them. */
    public static List<CodeGroup> readAll(Cursor content, ReadContext context) throws IOException {
        List<CodeGroup> groups = new ArrayList<>();
        AtomicLong objects = new AtomicLong();
        Backlog<CodeGroup> backlog = new Backlog<>(group -> {
            context.limits()
                    .check(
                            Limit.CODE_OBJECTS,
                            objects.addAndGet(group.entries().size() + 1),
                            "the number of code objects");
            groups.add(group);
        });
        while (content.skipZeros()) {
            long offset = content.position();
            IOSupplier<CodeGroup> group;
            try {
                group = at(offset, () -> read(content, peekContainer(content, context.limits()), context));
            } catch (BadInputException e) {
                // The first fault is the one to report, whichever thread finds it.
                backlog.finish();
                throw e;
            }
            backlog.add(() -> at(offset, group));
        }
        backlog.finish();
        return groups;
    }

    /** Names the offset in the message of a fault. */
    private static <T> T at(long offset, IOSupplier<T> reading) throws IOException {
        try {
            return reading.get();
        } catch (BadInputException e) {
            throw offset == 0 ? e : e.within("byte " + offset);
        }
    }

    /** Merges the OffloadBinaries, which hold one target each, into one group like a bundle. Drops empty groups. */
    public static List<CodeGroup> joinOffloadBinaries(List<CodeGroup> groups) {
        List<CodeGroup> result = new ArrayList<>();
        List<DeviceCode> joined = new ArrayList<>();
        for (CodeGroup group : groups) {
            if (group.packing() == Packing.OFFLOAD_BINARY) {
                joined.addAll(group.entries());
            } else {
                result.add(group);
            }
        }
        result.add(new CodeGroup(Packing.OFFLOAD_BINARY, joined));
        result.removeIf(group -> group.entries().isEmpty());
        return result;
    }

    /** Reads a section that is named after a bundle entry, as in objects compiled with -fgpu-rdc. */
    public static Optional<DeviceCode> readNamedSection(String name, Cursor content, ReadContext context)
            throws IOException {
        EntryLabel label = EntryLabel.ofBundleId(name.substring(BundleReader.MAGIC.length()))
                .orElse(null);
        return label == null ? Optional.empty() : Payload.read(content, label, context);
    }

    public static boolean isNamedSection(String name) {
        return name.startsWith(BundleReader.MAGIC);
    }
}
