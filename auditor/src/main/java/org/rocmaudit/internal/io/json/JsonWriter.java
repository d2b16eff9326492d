package org.rocmaudit.internal.io.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.text.Words;

/** Writes records, maps and lists. Keys come in the order of the record's components. */
public final class JsonWriter {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonGenerator out;
    private final boolean keepNulls;

    private JsonWriter(JsonGenerator out, boolean keepNulls) {
        this.out = out;
        this.keepNulls = keepNulls;
    }

    /** For people and their scripts: indented, ASCII only, and with every key present. */
    public static String pretty(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            Separators separators = Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator("")
                    .withObjectEmptySeparator("");
            out.setPrettyPrinter(
                    new DefaultPrettyPrinter(separators).withObjectIndenter(new DefaultIndenter("  ", "\n")));
            out.setHighestNonEscapedChar('~');
            new JsonWriter(out, true).write(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    public static void compact(Object value, OutputStream into) throws IOException {
        try (JsonGenerator out = FACTORY.createGenerator(into)) {
            new JsonWriter(out, false).write(value);
        }
    }

    private void write(@Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Number number) {
            out.writeNumber(number.longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Enum<?> constant) {
            out.writeString(Words.label(constant));
        } else if (value instanceof byte[] bytes) {
            out.writeBinary(bytes);
        } else if (value instanceof long[] numbers) {
            ByteBuffer packed = ByteBuffer.allocate(numbers.length * Long.BYTES);
            packed.asLongBuffer().put(numbers);
            out.writeBinary(packed.array());
        } else if (value instanceof Collection<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(item);
            }
            out.writeEndArray();
        } else {
            writeObject(value);
        }
    }

    private void writeObject(Object value) throws IOException {
        out.writeStartObject();
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                writeField(entry.getKey().toString(), entry.getValue());
            }
        } else {
            writeComponents(value);
        }
        out.writeEndObject();
    }

    private void writeComponents(Object record) throws IOException {
        for (RecordComponent component : RecordShape.of(record.getClass()).components()) {
            Object value = RecordShape.valueOf(component, record);
            if (value instanceof Inlined) {
                writeComponents(value);
            } else {
                writeField(component.getName(), value);
            }
        }
    }

    private void writeField(String name, @Nullable Object value) throws IOException {
        if (value != null || keepNulls) {
            out.writeFieldName(name);
            write(value);
        }
    }
}
