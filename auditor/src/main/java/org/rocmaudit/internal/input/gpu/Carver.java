package org.rocmaudit.internal.input.gpu;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.process.Backlog;

/**
 * Finds GPU code containers, and the strings of {@link Signatures}, anywhere in a stream of bytes. A streamed ELF file
 * has its section table last, so a container is read before it is known where it lies. The caller decides afterwards
 * whether it counts, and only then is a fault in it reported.
 */
public final class Carver {
    private static final int WINDOW = 64 << 10;
    private static final int MAX_MENTIONS = 4096;

    private static final int LONGEST_LIBRARY_NAME = 64;
    private static final Pattern LIBRARY_NAME = Pattern.compile("lib[\\w-]+\\.so[.0-9]*");

    private final ReadContext context;
    private final NavigableMap<Long, Carving> carvings = new TreeMap<>();
    private final NavigableMap<Long, String> mentions = new TreeMap<>();
    private final Map<String, Integer> mentionCounts = new HashMap<>();
    private final Backlog<Map.Entry<Long, Carving>> backlog = new Backlog<>(this::add);
    private long objects;
    private boolean afterSlash;

    /** A container that was found: its code, or else the fault that reading it met. */
    public record Carving(
            long length,
            @Nullable CodeGroup group,
            @Nullable BadInputException fault) {
        private static Carving of(long length, IOSupplier<CodeGroup> reading) throws IOException {
            try {
                return new Carving(length, reading.get(), null);
            } catch (BadInputException e) {
                return new Carving(length, null, e);
            }
        }

        public CodeGroup groupOrThrow() throws BadInputException {
            if (group == null) {
                throw requireNonNull(fault);
            }
            return group;
        }
    }

    public Carver(ReadContext context) {
        this.context = context;
    }

    public NavigableMap<Long, Carving> carvings() {
        return carvings;
    }

    /** The strings found, by file offset. A ROCm library's name keeps its leading slash if it is the end of a path. */
    public NavigableMap<Long, String> mentions() {
        return mentions;
    }

    /** Scans content that starts at {@code base} in its file. Bytes outside containers go to {@code plainData}. */
    public void scan(Cursor content, long base, @Nullable Spool plainData) throws IOException {
        while (content.remaining() > 0) {
            ByteBuffer view = content.peekSome(8 * Signatures.LONGEST, WINDOW);
            int count = view.limit() == content.remaining() ? view.limit() : view.limit() - Signatures.LONGEST;
            Signatures.Hit hit = Signatures.find(view, count);
            skipPlainData(content, base, hit == null ? count : hit.offset(), plainData);
            if (hit != null && !readHit(content, base + content.position(), hit)) {
                skipPlainData(content, base, 1, plainData);
            }
        }
        backlog.finish();
    }

    private void skipPlainData(Cursor content, long base, int count, @Nullable Spool plainData) throws IOException {
        ByteBuffer passed = content.peek(count);
        if (count > 0) {
            afterSlash = passed.get(count - 1) == '/';
        }
        if (plainData != null) {
            plainData.keep(base + content.position(), passed);
        }
        content.advance(count, "plain data");
    }

    /** Records what starts at the cursor. Returns true for a container, which the cursor has then passed. */
    private boolean readHit(Cursor content, long offset, Signatures.Hit hit) throws IOException {
        if (hit.isMention()) {
            addMention(offset, hit.signature());
            return false;
        }
        if (hit.startsLibraryName()) {
            ByteBuffer text = content.peek(LONGEST_LIBRARY_NAME);
            Matcher name = LIBRARY_NAME.matcher(Binary.text(text, 0, text.limit()));
            if (name.lookingAt() && LibraryRole.isRocm(name.group())) {
                addMention(offset, (afterSlash ? "/" : "") + name.group());
            }
            return false;
        }
        PackedCode.Container container;
        try {
            container = PackedCode.peekContainer(content, context.limits());
        } catch (BadInputException onlyMagic) {
            // Magic without a valid header is no fault: LLVM, comgr and the HIP runtime all contain these strings.
            return false;
        }
        long length = container.length();
        try {
            IOSupplier<CodeGroup> group = PackedCode.read(content, container, context);
            backlog.add(() -> Map.entry(offset, Carving.of(length, group)));
        } catch (BadInputException e) {
            add(Map.entry(offset, new Carving(length, null, e)));
        }
        return true;
    }

    private void add(Map.Entry<Long, Carving> found) throws BadInputException {
        CodeGroup group = found.getValue().group();
        carvings.put(found.getKey(), found.getValue());
        objects += 1 + (group == null ? 0 : group.entries().size());
        context.limits().check(Limit.CODE_OBJECTS, objects, "the number of code objects");
    }

    /** One name that is repeated thousands of times must not crowd out the others. */
    private void addMention(long offset, String mention) {
        if (mentionCounts.merge(mention, 1, Integer::sum) <= MAX_MENTIONS && mentionCounts.size() <= MAX_MENTIONS) {
            mentions.put(offset, mention);
        }
    }
}
