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
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;

/**
 * Walks each container by its own header as it streams past, and hands on all other bytes. What it finds is only a
 * claim until the section or segment around it confirms it.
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
    private long objects;
    private boolean afterSlash;

    /** A container with its facts, or with why they could not be read. */
    public record Carving(
            long length,
            @Nullable CodeGroup group,
            @Nullable BadInputException fault) {
        public CodeGroup confirmed() throws BadInputException {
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

    /** The telling names, and those of ROCm libraries. One of these has a slash before it if it is the end of a path. */
    public NavigableMap<Long, String> mentions() {
        return mentions;
    }

    /** Scans all of the content, which starts at {@code base} in its file. */
    public void scan(Cursor content, long base, @Nullable Spool rest) throws IOException {
        while (content.remaining() > 0) {
            ByteBuffer view = content.peekSome(8 * Signatures.LONGEST, WINDOW);
            int count = view.limit() == content.remaining() ? view.limit() : view.limit() - Signatures.LONGEST;
            Signatures.Hit hit = Signatures.find(view, count);
            pass(content, base, hit == null ? count : hit.offset(), rest);
            if (hit != null && !take(content, base + content.position(), hit)) {
                pass(content, base, 1, rest);
            }
        }
    }

    private void pass(Cursor content, long base, int count, @Nullable Spool rest) throws IOException {
        ByteBuffer passed = content.peek(count);
        if (count > 0) {
            afterSlash = passed.get(count - 1) == '/';
        }
        if (rest != null) {
            rest.keep(base + content.position(), passed);
        }
        content.advance(count, "plain data");
    }

    /** Says whether the cursor moved. */
    private boolean take(Cursor content, long offset, Signatures.Hit hit) throws IOException {
        if (hit.isMention()) {
            note(offset, hit.signature());
            return false;
        }
        if (hit.startsLibraryName()) {
            ByteBuffer text = content.peek(LONGEST_LIBRARY_NAME);
            Matcher name = LIBRARY_NAME.matcher(Binary.text(text, 0, text.limit()));
            if (name.lookingAt() && LibraryRole.isRocm(name.group())) {
                note(offset, (afterSlash ? "/" : "") + name.group());
            }
            return false;
        }
        PackedCode.Container sighting;
        try {
            sighting = PackedCode.peekContainer(content, context.limits());
        } catch (BadInputException onlyMagic) {
            // LLVM, comgr and the HIP runtime all contain these strings.
            return false;
        }
        try {
            CodeGroup group = PackedCode.read(content, sighting, context);
            objects += group.entries().size();
            carvings.put(offset, new Carving(sighting.length(), group, null));
        } catch (BadInputException e) {
            carvings.put(offset, new Carving(sighting.length(), null, e));
        }
        context.limits().check(Limit.CODE_OBJECTS, ++objects, "the number of code objects");
        return true;
    }

    /** One name that is repeated thousands of times must not crowd out the others. */
    private void note(long offset, String mention) {
        if (mentionCounts.merge(mention, 1, Integer::sum) <= MAX_MENTIONS && mentionCounts.size() <= MAX_MENTIONS) {
            mentions.put(offset, mention);
        }
    }
}
