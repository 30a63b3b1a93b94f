package dev.counterfoil.core.value;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON as Counterfoil speaks it: snake_case, exact numbers, and no unknown or repeated field. */
public final class Json {
    private static final int DEEPEST = 32;

    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .build())
            .addModule(Scalars.module())
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .withCoercionConfigDefaults(
                    coercion -> coercion.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
            .withCoercionConfig(
                    LogicalType.Boolean,
                    coercion -> coercion.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Json() {}

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads a document, or throws {@link InvalidInput} naming the field at fault. */
    public static <T> T read(byte[] json, Class<T> type) {
        try {
            return present(MAPPER.readValue(json, type));
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Reads part of a document, or throws {@link InvalidInput} naming the field at fault. */
    public static <T> T read(JsonNode json, Class<T> type) {
        try {
            return present(MAPPER.treeToValue(json, type));
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Parses an object that may hold a secret, so that no complaint about its syntax quotes it. */
    public static JsonNode readUnquoted(byte[] json) {
        try {
            return present(MAPPER.readTree(json) instanceof ObjectNode object ? object : null);
        } catch (IOException quotesTheBody) {
            throw new InvalidInput(
                    "the body is not valid JSON, or repeats a field; it is not quoted, in case it holds a secret");
        }
    }

    /** For a record's constructor: the field's value, which the sender must have given. */
    public static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw new InvalidInput("this field is required").in(field);
        }
        return value;
    }

    private static <T> T present(@Nullable T value) {
        if (value == null) {
            throw new InvalidInput("expected a JSON object");
        }
        return value;
    }

    private static InvalidInput explain(IOException failure) {
        var complaint = new InvalidInput(complaint(failure));
        if (!(failure instanceof JsonMappingException mapping)) {
            return complaint;
        }
        String path = mapping.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining());
        return path.isEmpty() ? complaint : complaint.in(quotable(path.replaceFirst("^\\.", "")));
    }

    private static String complaint(Throwable failure) {
        if (failure instanceof InvalidInput invalid) {
            return String.valueOf(invalid.getMessage());
        } else if (failure instanceof UnrecognizedPropertyException unknown) {
            return "unknown field; the fields here are " + listed(unknown.getKnownPropertyIds().stream());
        } else if (failure instanceof InvalidNullException) {
            return "a list cannot hold null";
        } else if (failure instanceof StreamConstraintsException) {
            return "JSON is nested deeper than " + DEEPEST + " levels, or holds an overlong number or name";
        } else if (failure instanceof JsonParseException syntax) {
            var at = syntax.getLocation();
            return "not valid JSON at line %d, column %d: %s"
                    .formatted(at.getLineNr(), at.getColumnNr(), quotable(syntax.getOriginalMessage()));
        } else if (failure.getCause() != null) {
            return complaint(failure.getCause());
        } else if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
            return "expected " + describe(mismatch.getTargetType());
        }
        return "not the JSON that is expected here";
    }

    private static String describe(Class<?> type) {
        if (type.isEnum()) {
            return "one of " + listed(Arrays.stream(type.getEnumConstants()));
        } else if (Collection.class.isAssignableFrom(type)) {
            return "a list";
        } else if (type == Boolean.class || type == boolean.class) {
            return "true or false";
        } else if (type == Long.class || type == Integer.class || type.isPrimitive()) {
            return "a whole number";
        }
        return type == String.class ? "a string or a number" : "one JSON object";
    }

    private static String listed(Stream<?> names) {
        return names.map(name -> name.toString().toLowerCase(Locale.ROOT))
                .sorted()
                .collect(Collectors.joining(", "));
    }

    /** A caller's own words, made safe and short enough to repeat in a message. */
    public static String quotable(String text) {
        return text.substring(0, Math.min(text.length(), 80)).replaceAll("[^ -~]", "?");
    }
}
