package org.rocmaudit.internal.support;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/** Binds JSON to records, and ignores unknown keys. Errors never quote the content, which may hold credentials. */
public final class Json {
    private static final ObjectMapper LENIENT = mapper(/* strict= */ false);
    private static final ObjectMapper STRICT = mapper(/* strict= */ true);

    private Json() {}

    /** Loads jackson ahead of its first use, for a caller that has a core to spare. */
    public static void preload() {
        LENIENT.createObjectNode();
    }

    /** Marks a key that files of an earlier release lack. Every other key of a stored file has to be there. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Added {}

    /** The strict mapper is for reports and histories: it writes every key, and requires every key when reading. */
    private static ObjectMapper mapper(boolean strict) {
        JsonMapper.Builder builder = JsonMapper.builder(
                new JsonFactoryBuilder().highestNonEscapedChar('~').build());
        if (strict) {
            builder.addModule(new SimpleModule().addSerializer(String.class, new RawByteEscaper()));
        }
        return builder.visibility(PropertyAccessor.ALL, JsonAutoDetect.Visibility.NONE)
                .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
                .annotationIntrospector(new RequiredKeys(strict))
                .configure(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES, !strict)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .defaultPropertyInclusion(JsonInclude.Value.construct(
                        strict ? JsonInclude.Include.ALWAYS : JsonInclude.Include.NON_NULL, null))
                .build();
    }

    /** Writes a file name's non-UTF-8 bytes as {@code \xNN}, since JSON text must be valid Unicode. */
    private static final class RawByteEscaper extends JsonSerializer<String> {
        @Override
        public void serialize(String text, JsonGenerator out, SerializerProvider unused) throws IOException {
            out.writeString(Words.shown(text));
        }
    }

    /** Tells jackson which keys may be null or absent, from a record's {@code @Nullable} and {@link Added}. */
    @SuppressWarnings("serial")
    private static final class RequiredKeys extends JacksonAnnotationIntrospector {
        private final boolean strict;

        RequiredKeys(boolean strict) {
            this.strict = strict;
        }

        @Override
        public Boolean hasRequiredMarker(AnnotatedMember key) {
            return strict && !key.hasAnnotation(Added.class) && findUnwrappingNameTransformer(key) == null;
        }

        @Override
        public JsonSetter.Value findSetterInfo(Annotated member) {
            if (!(member instanceof AnnotatedParameter key)
                    || !key.getDeclaringClass().isRecord()) {
                return super.findSetterInfo(member);
            }
            RecordComponent component = key.getDeclaringClass().getRecordComponents()[key.getIndex()];
            boolean mayBeEmpty = !hasRequiredMarker(key)
                    && !component.getType().isRecord()
                    && !component.getType().isEnum();
            Nulls onNull = mayBeEmpty ? Nulls.AS_EMPTY : Nulls.FAIL;
            return JsonSetter.Value.forValueNulls(
                    component.getAnnotatedType().isAnnotationPresent(Nullable.class) ? Nulls.SET : onNull, Nulls.FAIL);
        }
    }

    /** Reads a report or history that rocm-audit wrote. An absent key is an error, unless it is {@link Added}. */
    public static <T> T readStored(byte[] json, Class<T> type) throws IOException {
        return read(STRICT, STRICT.createParser(json), type);
    }

    /** Reads leniently: an absent key becomes an empty string or list, or null where that is allowed. */
    public static <T> T read(byte[] json, Class<T> type) throws IOException {
        return read(LENIENT, LENIENT.createParser(json), type);
    }

    public static <T> T read(InputStream json, Class<T> type) throws IOException {
        return read(LENIENT, LENIENT.createParser(json), type);
    }

    private static <T> T read(ObjectMapper mapper, JsonParser in, Class<T> type) throws IOException {
        try (in) {
            T value = mapper.readValue(in, type);
            if (value == null) {
                throw new BadInputException("not a JSON object");
            }
            return value;
        } catch (JsonProcessingException | CharConversionException e) {
            String key = offendingKey(e);
            String problem = key.isEmpty()
                    ? "not valid JSON of the expected shape"
                    : "the key '" + key + "' is absent or wrong in the JSON";
            throw new BadInputException(
                    problem + " at line " + in.currentLocation().getLineNr());
        }
    }

    /** The innermost key whose value does not fit its record, or empty if the failure is of another kind. */
    private static String offendingKey(IOException failure) {
        String key = "";
        if (failure instanceof JsonMappingException mismatch && mismatch.getCause() == null) {
            for (JsonMappingException.Reference step : mismatch.getPath()) {
                key = requireNonNullElse(step.getFieldName(), key);
            }
        }
        return key;
    }

    /** Writes a report: indented, ASCII only, and with every key present. */
    public static String pretty(Object value) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        DefaultPrettyPrinter printer =
                new DefaultPrettyPrinter(separators).withObjectIndenter(new DefaultIndenter("  ", "\n"));
        try {
            return STRICT.writer(printer).writeValueAsString(value) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes one line, and leaves out the keys whose value is null. */
    public static byte[] compact(Object value) throws IOException {
        return LENIENT.writeValueAsBytes(value);
    }

    /** The same without holding the text, for a large value. The stream is closed. */
    public static void writeCompact(Object value, OutputStream out) throws IOException {
        LENIENT.writeValue(out, value);
    }
}
