package dev.counterfoil.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All output. What a server or a node wrote passes through here, so it cannot steer the terminal or fake a line. */
public final class Terminal {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final Pattern BEYOND_ASCII = Pattern.compile("[^ -~]");

    private Terminal() {}

    /** One line of the result, on stdout. */
    public static void say(String line) {
        System.out.println(printable(line));
    }

    /** One line about the work, on stderr. */
    public static void note(String line) {
        System.err.println(printable(line));
    }

    public static void complain(String message) {
        ("counterfoil: " + message).lines().forEach(Terminal::note);
    }

    /** The document on one line of ASCII, which no locale can garble. */
    public static void json(JsonNode document) {
        say(BEYOND_ASCII
                .matcher(document.toString())
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group().chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining()))));
    }

    /** The same, written as it is made, for a document that may be too large to hold. */
    public static void streamJson(Object document) throws IOException {
        Json.MAPPER
                .writer()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .writeValue(System.out, document);
        System.out.println();
    }

    /** Many lines of a long result at once, in UTF-8. Their text must already be known to be printable. */
    public static void sayVetted(CharSequence lines) {
        System.out.writeBytes(lines.toString().getBytes(UTF_8));
        System.out.flush();
    }

    /** A column for each named field of the rows. */
    public static void table(JsonNode rows, String... fields) {
        var lines = new ArrayList<List<String>>(List.of(List.of(fields)));
        rows.forEach(row ->
                lines.add(Stream.of(fields).map(field -> text(row.path(field))).toList()));
        String format = IntStream.range(0, fields.length)
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        lines.forEach(line -> say(format.formatted(line.toArray()).stripTrailing()));
    }

    /** A JSON value as a person would write it. */
    public static String text(JsonNode value) {
        if (value.isContainerNode() && !value.isEmpty()) {
            return value.isArray()
                    ? value.valueStream().map(Terminal::text).collect(Collectors.joining(", "))
                    : value.propertyStream()
                            .map(field -> field.getKey() + " " + text(field.getValue()))
                            .collect(Collectors.joining(", "));
        }
        return value.isValueNode() && !value.isNull() ? value.asText() : "-";
    }

    /** A command that a shell will take as printed, calling this program the way the user did. */
    public static String command(String words) {
        return quoted(System.getProperty("counterfoil.command", "counterfoil")) + " " + words;
    }

    public static String command(String words, Path data) {
        return command(words) + " --data " + quoted(data.toString());
    }

    private static String quoted(String word) {
        return word.matches("[\\w./+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static String printable(String line) {
        return UNPRINTABLE.matcher(line).replaceAll(" ");
    }
}
