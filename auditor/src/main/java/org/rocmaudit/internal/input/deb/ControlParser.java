package org.rocmaudit.internal.input.deb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Parses Debian control data. jdeb's parser will not do: it hides X- fields, and reads one stanza only. */
public final class ControlParser {
    private static final int NAME_CACHE_SIZE = 1024;
    private static final String UTF8_BYTE_ORDER_MARK = "\357\273\277";

    /** Many packages of an index have equal values in these fields, so one copy of each value is kept. */
    private static final Set<String> SHARED_FIELDS =
            Set.of("architecture", "maintainer", "multi-arch", "source", "version");

    private final Map<String, String> sharedValues = new HashMap<>();
    private final Predicate<String> wanted;
    private final List<Stanza> stanzas = new ArrayList<>();
    private final Map<String, FieldName> names = new HashMap<>();
    /** An index repeats a few dozen names a million times, so they are found by their bytes, without decoding. */
    private final @Nullable CachedName[] nameCache = new CachedName[NAME_CACHE_SIZE];

    /** The lines of the current field after its first. */
    private final StringBuilder continuation = new StringBuilder();

    private Map<String, String> fields = new HashMap<>();
    private boolean inStanza;
    /** Null between fields, and within a field that is not wanted. */
    private @Nullable String currentField;

    private int lineNumber;

    private static final class FieldName {
        final String lower;
        final boolean wanted;
        /** The index of the last stanza that had this field, by which a repeated field is noticed. */
        int lastStanza = -1;

        FieldName(String lower, boolean wanted) {
            this.lower = lower;
            this.wanted = wanted;
        }
    }

    private record CachedName(ByteBuffer spelling, FieldName name) {}

    private ControlParser(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    public static List<Stanza> parse(String text) throws BadInputException {
        ControlParser parser = new ControlParser(name -> true);
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            byte[] line = Names.encode(lines.next());
            parser.acceptLine(line, 0, line.length);
        }
        parser.endStanza();
        return parser.stanzas;
    }

    public static Stanza first(String text) throws BadInputException {
        return parse(text).stream().findFirst().orElseThrow(() -> new BadInputException("it holds no control data"));
    }

    /** Streams a large index, keeping only the fields whose lower-case names are wanted. */
    public static List<Stanza> parse(Cursor index, Predicate<String> wanted, Limits limits) throws IOException {
        ControlParser parser = new ControlParser(wanted);
        if (Binary.has(index.peek(3), 0, UTF8_BYTE_ORDER_MARK)) {
            index.advance(3, "the byte order mark");
        }
        int window = 1 << 20;
        for (ByteBuffer view = index.peek(window); view.hasRemaining(); view = index.peek(window)) {
            int used = parser.acceptLines(view, /* endsInput= */ view.limit() < window);
            if (used == 0) {
                // One line is longer than the window.
                window = limits.table(window * 4L, "one line");
            }
            index.advance(used, "a line");
            limits.check(Limit.ENTRIES, parser.stanzas.size(), "the number of packages");
            limits.table(parser.continuation.length(), "one field");
        }
        parser.endStanza();
        return parser.stanzas;
    }

    /** Parses the complete lines of the view, and returns their length. The last line of the input needs no newline. */
    private int acceptLines(ByteBuffer view, boolean endsInput) throws BadInputException {
        byte[] array = view.array();
        int start = view.arrayOffset();
        int end = start + view.limit();
        while (start < end) {
            int lineEnd = find(array, start, end, '\n');
            if (lineEnd == end && !endsInput) {
                break;
            }
            acceptLine(array, start, lineEnd);
            start = Math.min(lineEnd + 1, end);
        }
        return start - view.arrayOffset();
    }

    /** Returns {@code end} if the character is not there. */
    private static int find(byte[] array, int from, int end, char character) {
        int at = from;
        while (at < end && array[at] != character) {
            at++;
        }
        return at;
    }

    private void acceptLine(byte[] line, int start, int end) throws BadInputException {
        lineNumber++;
        int first = skipBlanks(line, start, end);
        if (first == end) {
            endStanza();
        } else if (first > start) {
            if (!inStanza) {
                throw new BadInputException("line " + lineNumber + " continues no field");
            }
            if (currentField != null) {
                continuation.append('\n').append(text(line, first, end));
            }
        } else if (line[start] != '#') {
            startField(line, start, end);
        }
    }

    private static int skipBlanks(byte[] line, int from, int end) {
        int at = from;
        while (at < end && (line[at] == ' ' || line[at] == '\t' || line[at] == '\r')) {
            at++;
        }
        return at;
    }

    private static String text(byte[] line, int from, int end) {
        int start = skipBlanks(line, from, end);
        return Names.decode(line, start, end - start).stripTrailing();
    }

    private void startField(byte[] line, int start, int end) throws BadInputException {
        endField();
        int colon = find(line, start, end, ':');
        if (colon == start || colon == end) {
            throw new BadInputException("line " + lineNumber + " is not 'Field: value'");
        }
        FieldName name = fieldName(line, start, colon);
        if (name.lastStanza == stanzas.size()) {
            throw new BadInputException("line " + lineNumber + " repeats the field " + text(line, start, colon));
        }
        name.lastStanza = stanzas.size();
        inStanza = true;
        if (name.wanted) {
            currentField = name.lower;
            String value = text(line, colon + 1, end);
            fields.put(
                    currentField,
                    SHARED_FIELDS.contains(currentField) ? sharedValues.computeIfAbsent(value, same -> same) : value);
        }
    }

    private FieldName fieldName(byte[] line, int start, int end) {
        int slot = Math.floorMod((line[start] * 31 + line[end - 1]) * 31 + end - start, NAME_CACHE_SIZE);
        CachedName cached = nameCache[slot];
        if (cached == null
                || !Arrays.equals(
                        cached.spelling().array(), 0, cached.spelling().limit(), line, start, end)) {
            FieldName name = names.computeIfAbsent(
                    text(line, start, end).toLowerCase(Locale.ROOT), lower -> new FieldName(lower, wanted.test(lower)));
            cached = new CachedName(ByteBuffer.wrap(Arrays.copyOfRange(line, start, end)), name);
            nameCache[slot] = cached;
        }
        return cached.name();
    }

    private void endField() {
        if (currentField != null && !continuation.isEmpty()) {
            fields.put(currentField, (fields.get(currentField) + continuation).strip());
            continuation.setLength(0);
        }
        currentField = null;
    }

    private void endStanza() {
        endField();
        if (inStanza) {
            stanzas.add(new Stanza(Map.copyOf(fields)));
            fields = new HashMap<>();
            inStanza = false;
        }
    }
}
