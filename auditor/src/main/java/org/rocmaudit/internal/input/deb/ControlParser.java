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

/** Reads Debian control data. jdeb's parser hides X- fields and reads one paragraph only. */
public final class ControlParser {
    private static final int RECENT_NAMES = 1024;

    /** The fields whose values many packages of an index share. */
    private static final Set<String> REPEATED = Set.of("architecture", "maintainer", "multi-arch", "source", "version");

    private final Map<String, String> repeated = new HashMap<>();
    private final Predicate<String> wanted;
    private final List<Stanza> stanzas = new ArrayList<>();
    private final Map<String, FieldName> names = new HashMap<>();
    /** An index repeats a few dozen names a million times, so they are found by their bytes, without decoding. */
    private final @Nullable Spelled[] recent = new Spelled[RECENT_NAMES];

    private final StringBuilder folded = new StringBuilder();
    private Map<String, String> fields = new HashMap<>();
    private boolean inStanza;
    private @Nullable String current;
    private int number;

    private static final class FieldName {
        final String lower;
        final boolean wanted;
        int lastStanza = -1;

        FieldName(String lower, boolean wanted) {
            this.lower = lower;
            this.wanted = wanted;
        }
    }

    private record Spelled(ByteBuffer bytes, FieldName name) {}

    private ControlParser(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    public static List<Stanza> parse(String text) throws BadInputException {
        ControlParser parser = new ControlParser(name -> true);
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            byte[] line = Names.encode(lines.next());
            parser.accept(line, 0, line.length);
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
        if (Binary.has(index.peek(3), 0, "\357\273\277")) {
            index.advance(3, "the byte order mark");
        }
        int window = 1 << 20;
        for (ByteBuffer view = index.peek(window); view.hasRemaining(); view = index.peek(window)) {
            int used = parser.acceptLines(view, view.limit() < window);
            if (used == 0) {
                window = limits.table(window * 4L, "one line");
            }
            index.advance(used, "a line");
            limits.check(Limit.ENTRIES, parser.stanzas.size(), "the number of packages");
            limits.table(parser.folded.length(), "one field");
        }
        parser.endStanza();
        return parser.stanzas;
    }

    private int acceptLines(ByteBuffer view, boolean last) throws BadInputException {
        byte[] array = view.array();
        int start = view.arrayOffset();
        int end = start + view.limit();
        for (int at = find(array, start, end, '\n');
                at < end || (last && start < end);
                at = find(array, start, end, '\n')) {
            accept(array, start, at);
            start = Math.min(at + 1, end);
        }
        return start - view.arrayOffset();
    }

    private static int find(byte[] array, int from, int end, char sign) {
        int at = from;
        while (at < end && array[at] != sign) {
            at++;
        }
        return at;
    }

    private void accept(byte[] line, int start, int end) throws BadInputException {
        number++;
        int first = skipBlanks(line, start, end);
        if (first == end) {
            endStanza();
        } else if (first > start) {
            if (!inStanza) {
                throw new BadInputException("line " + number + " continues no field");
            }
            if (current != null) {
                folded.append('\n').append(text(line, first, end));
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
            throw new BadInputException("line " + number + " is not 'Field: value'");
        }
        FieldName name = name(line, start, colon);
        if (name.lastStanza == stanzas.size()) {
            throw new BadInputException("line " + number + " repeats the field " + text(line, start, colon));
        }
        name.lastStanza = stanzas.size();
        inStanza = true;
        if (name.wanted) {
            current = name.lower;
            String value = text(line, colon + 1, end);
            fields.put(current, REPEATED.contains(current) ? repeated.computeIfAbsent(value, same -> same) : value);
        }
    }

    private FieldName name(byte[] line, int start, int end) {
        int slot = Math.floorMod((line[start] * 31 + line[end - 1]) * 31 + end - start, RECENT_NAMES);
        Spelled spelled = recent[slot];
        if (spelled == null
                || !Arrays.equals(spelled.bytes().array(), 0, spelled.bytes().limit(), line, start, end)) {
            FieldName name = names.computeIfAbsent(
                    text(line, start, end).toLowerCase(Locale.ROOT), lower -> new FieldName(lower, wanted.test(lower)));
            spelled = new Spelled(ByteBuffer.wrap(Arrays.copyOfRange(line, start, end)), name);
            recent[slot] = spelled;
        }
        return spelled.name();
    }

    private void endField() {
        if (current != null && !folded.isEmpty()) {
            fields.put(current, (fields.get(current) + folded).strip());
            folded.setLength(0);
        }
        current = null;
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
