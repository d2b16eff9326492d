package org.rocmaudit.internal.deb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Limit;
import org.rocmaudit.internal.io.Limits;
import org.rocmaudit.internal.io.Names;

/** Reads Debian control data. jdeb's parser hides X- fields and reads one paragraph only. */
public final class ControlParser {
    private final Predicate<String> wanted;
    private final Consumer<Stanza> stanzas;
    private final Map<String, String> sharedNames = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final StringBuilder value = new StringBuilder();
    private Map<String, String> fields = new LinkedHashMap<>();
    private @Nullable String name;
    private int number;

    private ControlParser(Predicate<String> wanted, Consumer<Stanza> stanzas) {
        this.wanted = wanted;
        this.stanzas = stanzas;
    }

    public static List<Stanza> parse(String text) throws BadInputException {
        List<Stanza> stanzas = new ArrayList<>();
        ControlParser parser = new ControlParser(name -> true, stanzas::add);
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            parser.accept(lines.next());
        }
        parser.accept("");
        return stanzas;
    }

    public static Stanza first(String text) throws BadInputException {
        return parse(text).stream().findFirst().orElseThrow(() -> new BadInputException("it holds no control data"));
    }

    /** Streams a large index, keeping only the fields whose lower-case names are wanted. */
    public static List<Stanza> parse(Cursor index, Predicate<String> wanted, Limits limits) throws IOException {
        List<Stanza> stanzas = new ArrayList<>();
        ControlParser parser = new ControlParser(wanted, stanzas::add);
        int window = 1 << 20;
        for (ByteBuffer view = index.peek(window); view.hasRemaining(); view = index.peek(window)) {
            byte[] array = view.array();
            int start = view.arrayOffset();
            int end = start + view.limit();
            for (int at = start; at < end; at++) {
                if (array[at] == '\n') {
                    parser.accept(Names.decode(array, start, at - start));
                    start = at + 1;
                }
            }
            if (view.limit() < window) {
                parser.accept(Names.decode(array, start, end - start));
                start = end;
            } else if (start == view.arrayOffset()) {
                window = limits.table(window * 4L, "one line");
            }
            index.advance(start - view.arrayOffset(), "a line");
            limits.check(Limit.ENTRIES, stanzas.size(), "the number of packages");
            limits.table(parser.value.length(), "one field");
        }
        parser.accept("");
        return stanzas;
    }

    private void accept(String line) throws BadInputException {
        number++;
        if (line.isBlank()) {
            endField();
            if (!seen.isEmpty()) {
                stanzas.accept(new Stanza(fields));
                fields = new LinkedHashMap<>();
                seen.clear();
            }
        } else if (line.charAt(0) == ' ' || line.charAt(0) == '\t') {
            if (seen.isEmpty()) {
                throw new BadInputException("line " + number + " continues no field");
            }
            if (name != null) {
                value.append('\n').append(line.strip());
            }
        } else if (line.charAt(0) != '#') {
            startField(line);
        }
    }

    private void startField(String line) throws BadInputException {
        endField();
        int colon = line.indexOf(':');
        if (colon <= 0) {
            throw new BadInputException("line " + number + " is not 'Field: value'");
        }
        String written = line.substring(0, colon).strip();
        String lower = sharedNames.computeIfAbsent(written, key -> key.toLowerCase(Locale.ROOT));
        if (!seen.add(lower)) {
            throw new BadInputException("line " + number + " repeats the field " + written);
        }
        if (wanted.test(lower)) {
            name = lower;
            value.append(line, colon + 1, line.length());
        }
    }

    private void endField() {
        if (name != null) {
            fields.put(name, value.toString().strip());
            name = null;
            value.setLength(0);
        }
    }
}
