package dev.counterfoil.core.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether any server could take a body for MCP. It goes by the bytes, since a content type is only a claim. */
public final class Sniffer {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("(?i)\\\\(?:u00|x)([0-7][0-9a-f])");
    private static final Pattern MENTION = Pattern.compile("(?i)tools/(?:call|list)");

    private static final Pattern LENIENT_CALL = Pattern.compile("(?i)[\"']tools/(?:call|list)");

    /** What the beginning of a body shows. */
    public enum Start {
        JSON,
        OTHER,
        UNDECIDED
    }

    private Sniffer() {}

    /** Lenient parsers skip white space, byte-order marks and comments, and read UTF-16 and UTF-32. */
    public static Start start(IntUnaryOperator byteAt, int from, int length) {
        int zeros = 0;
        for (int i = from; i < length; i++) {
            int b = byteAt.applyAsInt(i) & 0xff;
            zeros = b == 0 ? zeros + 1 : 0;
            if (b == '{' || b == '[' || b == '/') {
                return Start.JSON;
            } else if (zeros > 7 || (b > ' ' && b != 0xef && b != 0xbb && b != 0xbf && b < 0xfe)) {
                return Start.OTHER;
            }
        }
        return Start.UNDECIDED;
    }

    /** If {@code wary}, true too for what is not JSON but has the words of a call, which a lenient parser might act on. */
    public static boolean isMcp(byte[] body, boolean wary) {
        try (JsonParser json = JSON.createParser(body)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT && isMcp(json)) {
                    return true;
                }
            }
            return false;
        } catch (IOException notJson) {
            if (!wary) {
                return false;
            }
            String text = new String(body, ISO_8859_1).replace("\0", "");
            String unescaped = UNICODE_ESCAPE
                    .matcher(text)
                    .replaceAll(escape ->
                            Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
            return LENIENT_CALL.matcher(unescaped.replace("\\", "")).find();
        }
    }

    /** Other kinds of JSON-RPC, such as a chain node's, have no slash in their methods. */
    private static boolean isMcp(JsonParser object) throws IOException {
        boolean versioned = false;
        boolean method = false;
        for (String field = object.nextFieldName(); field != null; field = object.nextFieldName()) {
            JsonToken value = object.nextToken();
            versioned |= field.equalsIgnoreCase("jsonrpc");
            if (field.equalsIgnoreCase("method")) {
                String name = object.getText();
                if (MENTION.matcher(name).find()) {
                    return true;
                }
                method |= value != JsonToken.VALUE_STRING
                        || name.contains("/")
                        || name.equals("initialize")
                        || name.equals("ping");
            }
            object.skipChildren();
        }
        return versioned && method;
    }
}
