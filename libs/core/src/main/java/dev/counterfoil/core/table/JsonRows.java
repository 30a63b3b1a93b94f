package dev.counterfoil.core.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a {@link Table}'s rows from JSON, one at a time. A number is kept as it was written. */
final class JsonRows {
    private static final JsonFactory JSON = new JsonFactory();
    private static final String SHAPE =
            "expected a list of rows, or an object whose one field is that list, named rows";

    private final List<String> fields;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Row.Layout layout = new Row.Layout(positions, Numbers.alone(), "row", "field");
    private final Consumer<Row> rows;

    JsonRows(List<String> fields, Consumer<Row> rows) {
        this.fields = fields;
        this.rows = rows;
        fields.forEach(field -> positions.put(field, positions.size()));
    }

    void read(InputStream source) throws IOException {
        try (JsonParser json = JSON.createParser(source)) {
            try {
                document(json);
            } catch (JsonProcessingException | CharConversionException e) {
                var at = json.currentLocation();
                throw new InvalidInput("not valid JSON at line %d, column %d%s"
                        .formatted(
                                at.getLineNr(),
                                at.getColumnNr(),
                                e instanceof JsonProcessingException syntax
                                        ? ": " + Json.quotable(syntax.getOriginalMessage())
                                        : ": it is not UTF-8 text"));
            }
        }
    }

    private void document(JsonParser json) throws IOException {
        boolean wrapped = json.nextToken() == JsonToken.START_OBJECT;
        if (wrapped && "rows".equals(json.nextFieldName())) {
            json.nextToken();
        }
        requireShape(json, json.currentToken() == JsonToken.START_ARRAY);
        for (int number = 1; json.nextToken() != JsonToken.END_ARRAY; number++) {
            rows.accept(row(json, number));
        }
        requireShape(json, !wrapped || json.nextToken() == JsonToken.END_OBJECT);
        requireShape(json, json.nextToken() == null);
    }

    private static void requireShape(JsonParser json, boolean holds) throws IOException {
        if (!holds) {
            var wrong = new InvalidInput(SHAPE);
            throw json.currentToken() == JsonToken.FIELD_NAME ? wrong.in(Json.quotable(json.currentName())) : wrong;
        }
    }

    private Row row(JsonParser json, int number) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new InvalidInput("expected an object").in(layout.place(number));
        }
        String[] cells = new String[fields.size()];
        Arrays.fill(cells, "");
        long given = 0;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            Integer position = positions.get(field);
            JsonToken value = json.nextToken();
            if (position == null) {
                throw refused(number, field, "unknown field; the fields here are " + String.join(", ", fields));
            } else if ((given & (1L << position)) != 0) {
                throw refused(number, field, "this field is given twice");
            } else if (value.isStructStart() || value.isBoolean()) {
                throw refused(number, field, "expected a string or a number");
            }
            given |= 1L << position;
            cells[position] = value == JsonToken.VALUE_NULL ? "" : Row.trimmed(json.getText());
        }
        return new Row(number, Arrays.asList(cells), layout);
    }

    private InvalidInput refused(int number, String field, String why) {
        return new InvalidInput(why).in(layout.place(number, Json.quotable(field)));
    }
}
