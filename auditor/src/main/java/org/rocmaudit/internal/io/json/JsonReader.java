package org.rocmaudit.internal.io.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.io.BadInputException;

/**
 * Reads JSON into records. Unknown keys are passed over, so that a file from a later release opens. Messages never quote the content, which may hold credentials.
 */
public final class JsonReader {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonParser in;

    private final boolean requiresKeys;

    private JsonReader(JsonParser in, boolean requiresKeys) {
        this.in = in;
        this.requiresKeys = requiresKeys;
    }

    /** For what rocm-audit wrote with every key: an absent one is damage, unless it is {@link Added}. */
    public static <T> T readStored(byte[] json, Class<T> type) throws IOException {
        return read(new ByteArrayInputStream(json), type, true);
    }

    /** An absent key is empty. */
    public static <T> T read(byte[] json, Class<T> type) throws IOException {
        return read(new ByteArrayInputStream(json), type);
    }

    public static <T> T read(InputStream json, Class<T> type) throws IOException {
        return read(json, type, false);
    }

    private static <T> T read(InputStream json, Class<T> type, boolean requiresKeys) throws IOException {
        try (JsonParser in = FACTORY.createParser(json)) {
            JsonReader reader = new JsonReader(in, requiresKeys);
            in.nextToken();
            T value = type.cast(reader.value(type));
            if (in.nextToken() != null) {
                throw reader.expected("the end");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new BadInputException("not valid JSON" + place(e.getLocation()));
        } catch (CharConversionException e) {
            throw new BadInputException("not valid JSON");
        }
    }

    private static String place(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    private BadInputException expected(String what) {
        return new BadInputException("expected " + what + " in the JSON" + place(in.currentTokenLocation()));
    }

    private void require(JsonToken token, String what) throws BadInputException {
        if (in.currentToken() != token) {
            throw expected(what);
        }
    }

    private Object value(Type type) throws IOException {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return arguments.length == 1 ? list(arguments[0]) : map(arguments[1]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain == String.class) {
            require(JsonToken.VALUE_STRING, "a string");
            return in.getText();
        }
        if (plain == boolean.class) {
            return in.getBooleanValue();
        }
        if (plain == int.class || plain == Integer.class) {
            require(JsonToken.VALUE_NUMBER_INT, "a number");
            return in.getIntValue();
        }
        if (plain == long.class || plain == Long.class) {
            require(JsonToken.VALUE_NUMBER_INT, "a number");
            return in.getLongValue();
        }
        if (plain == byte[].class || plain == long[].class) {
            return packed(plain);
        }
        if (plain.isArray()) {
            return list(plain.getComponentType())
                    .toArray((Object[]) java.lang.reflect.Array.newInstance(plain.getComponentType(), 0));
        }
        return plain.isEnum() ? constant(plain) : object(RecordShape.of(plain));
    }

    private Object packed(Class<?> type) throws IOException {
        require(JsonToken.VALUE_STRING, "a string");
        byte[] bytes = in.getBinaryValue();
        if (type == byte[].class) {
            return bytes;
        }
        long[] numbers = new long[bytes.length / Long.BYTES];
        ByteBuffer.wrap(bytes).asLongBuffer().get(numbers);
        return numbers;
    }

    private Object constant(Class<?> type) throws IOException {
        require(JsonToken.VALUE_STRING, "a string");
        String name = in.getText().replace('-', '_');
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equalsIgnoreCase(name)) {
                return constant;
            }
        }
        throw expected("a known " + type.getSimpleName());
    }

    private List<Object> list(Type element) throws IOException {
        require(JsonToken.START_ARRAY, "a list");
        List<Object> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(element));
        }
        return List.copyOf(items);
    }

    private Map<String, Object> map(Type element) throws IOException {
        require(JsonToken.START_OBJECT, "an object");
        Map<String, Object> entries = new LinkedHashMap<>();
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            in.nextToken();
            entries.put(key, value(element));
        }
        return entries;
    }

    private Object object(RecordShape shape) throws IOException {
        require(JsonToken.START_OBJECT, "an object");
        Pending record = new Pending(shape);
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            in.nextToken();
            if (!record.take(key)) {
                in.skipChildren();
            }
        }
        return record.finish();
    }

    /** A record, with its inlined parts, whose keys are still coming. */
    private final class Pending {
        private final RecordShape shape;
        private final @Nullable Object[] values;
        private final BitSet nulls = new BitSet();

        Pending(RecordShape shape) {
            this.shape = shape;
            values = new Object[shape.components().size()];
            for (int index : shape.inlined()) {
                values[index] =
                        new Pending(RecordShape.of(shape.components().get(index).getType()));
            }
        }

        boolean take(String key) throws IOException {
            int index = shape.indexOf(key);
            if (index >= 0 && in.currentToken() == JsonToken.VALUE_NULL) {
                nulls.set(index);
                return true;
            }
            if (index >= 0) {
                values[index] = value(shape.components().get(index).getGenericType());
                return true;
            }
            for (Object value : values) {
                if (value instanceof Pending part && part.take(key)) {
                    return true;
                }
            }
            return false;
        }

        Object finish() throws BadInputException {
            for (int i = 0; i < values.length; i++) {
                if (values[i] instanceof Pending part) {
                    values[i] = part.finish();
                } else if (values[i] == null
                        && requiresKeys
                        && !(nulls.get(i) && shape.isNullable(i))
                        && !shape.isAdded(i)) {
                    throw expected(
                            "a value for the key '" + shape.components().get(i).getName() + "'");
                } else if (values[i] == null && !shape.isNullable(i)) {
                    values[i] = empty(shape.components().get(i));
                }
            }
            return shape.construct(values);
        }
    }

    private Object empty(RecordComponent component) throws BadInputException {
        return switch (component.getType().getSimpleName()) {
            case "String" -> "";
            case "List" -> List.of();
            case "Map" -> Map.of();
            case "int" -> 0;
            case "long" -> 0L;
            case "boolean" -> false;
            default -> throw expected("the key '" + component.getName() + "'");
        };
    }
}
