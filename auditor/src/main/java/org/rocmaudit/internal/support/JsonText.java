package org.rocmaudit.internal.support;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Edits a JSON document in place, so that all the rest of it keeps its bytes. */
public final class JsonText {
    private static final Value ABSENT = new Value(0, 0, "", Map.of(), List.of());

    private final String source;
    private final Value root;
    private final List<Edit> edits = new ArrayList<>();

    /** A value and where it stands. Only a scalar has a text, only an object members, and only an array items. */
    public record Value(int start, int end, String text, Map<String, Value> members, List<Value> items) {
        /** An absent key gives an empty value, which no edit changes. */
        public Value get(String key) {
            return members.getOrDefault(key, ABSENT);
        }
    }

    private record Edit(int start, int end, String replacement) {}

    public JsonText(String source) throws IOException {
        this.source = source;
        try (JsonParser in = new JsonFactory().createParser(source.toCharArray())) {
            root = in.nextToken() == null ? ABSENT : read(in);
        } catch (JsonProcessingException e) {
            throw new BadInputException("not valid JSON");
        }
    }

    private static Value read(JsonParser in) throws IOException {
        int start = (int) in.currentTokenLocation().getCharOffset();
        if (in.currentToken().isScalarValue()) {
            // The parser reaches a string's end only when it is asked for the text.
            String text = in.getText();
            int end = in.currentToken() == JsonToken.VALUE_STRING ? position(in) : start + text.length();
            return new Value(start, end, in.currentToken() == JsonToken.VALUE_NULL ? "" : text, Map.of(), List.of());
        }
        Map<String, Value> members = new HashMap<>();
        List<Value> items = new ArrayList<>();
        while (!in.nextToken().isStructEnd()) {
            if (in.currentToken() == JsonToken.FIELD_NAME) {
                String key = in.currentName();
                in.nextToken();
                members.put(key, read(in));
            } else {
                items.add(read(in));
            }
        }
        return new Value(start, position(in), "", members, items);
    }

    private static int position(JsonParser in) {
        return (int) in.currentLocation().getCharOffset();
    }

    public Value root() {
        return root;
    }

    /** The value must not lie in an item that is removed. */
    public void replace(Value value, String json) {
        if (!value.equals(ABSENT)) {
            edits.add(new Edit(value.start(), value.end(), json));
        }
    }

    public void removeItems(Value array, Predicate<Value> goes) {
        List<Value> items = array.items();
        boolean followsKeptItem = false;
        for (int i = 0; i < items.size(); i++) {
            Value item = items.get(i);
            if (!goes.test(item)) {
                followsKeptItem = true;
            } else if (followsKeptItem) {
                edits.add(new Edit(items.get(i - 1).end(), item.end(), ""));
            } else {
                // No comma stands before it, so it takes the one after it along.
                edits.add(new Edit(
                        item.start(), i + 1 < items.size() ? items.get(i + 1).start() : item.end(), ""));
            }
        }
    }

    public String edited() {
        edits.sort(Comparator.comparingInt(Edit::start));
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Edit edit : edits) {
            result.append(source, copied, edit.start()).append(edit.replacement());
            copied = edit.end();
        }
        return result.append(source, copied, source.length()).toString();
    }
}
