package dev.counterfoil.core.proxy;

import static dev.counterfoil.core.proxy.BadMessage.HEADER_MISMATCH;
import static dev.counterfoil.core.proxy.BadMessage.INVALID_REQUEST;
import static dev.counterfoil.core.proxy.BadMessage.PARSE_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One MCP message that every parser reads the same way.
 *
 * @param method empty for a client's reply to its server
 * @param tool null unless it calls one
 */
public record Message(JsonNode id, String method, @Nullable String tool, JsonNode arguments) {
    public static final int LARGEST = 4 << 20;

    private static final int DEEPEST = 128;
    private static final String CALL = "tools/call";
    private static final String LIST = "tools/list";
    private static final Set<String> ENVELOPE = Set.of("jsonrpc", "id", "method", "params", "result", "error");
    private static final Pattern NAME = Pattern.compile("[!-~]{1,200}");
    private static final Pattern WRAPPED = Pattern.compile("=\\?base64\\?(.*)\\?=");

    /** Numbers keep their digits, and deeper documents are taken than our own API needs. */
    public static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** Throws {@link BadMessage}. */
    public static Message read(byte[] body) {
        JsonNode root = parse(body);
        refuseIf(root.isArray(), "a batch is not taken; send one message in each request");
        refuseIf(
                !root.isObject() || !root.propertyStream().allMatch(field -> ENVELOPE.contains(field.getKey())),
                "a message is an object with no fields but jsonrpc, id, method, params, result and error");
        requireOneReading(root);
        String method = root.has("method") ? name(root.path("method"), "method") : "";
        for (String known : List.of(CALL, LIST)) {
            refuseIf(
                    !method.equals(known) && method.toLowerCase(Locale.ROOT).contains(known),
                    "method: expected " + known + " exactly");
        }
        if (!method.equals(CALL)) {
            return new Message(root.path("id"), method, null, JSON.createObjectNode());
        }
        JsonNode params = root.path("params");
        JsonNode arguments = params.path("arguments");
        refuseIf(
                params.propertyStream()
                        .map(Map.Entry::getKey)
                        .anyMatch(key -> !key.equals("arguments") && folded(key).equals("arguments")),
                "params: arguments is spelt in another case");
        refuseIf(
                !arguments.isObject() && !arguments.isMissingNode() && !arguments.isNull(),
                "params.arguments: expected an object");
        return new Message(
                root.path("id"),
                method,
                name(params.path("name"), "params.name"),
                arguments.isObject() ? arguments : JSON.createObjectNode());
    }

    public boolean listsTools() {
        return method.equals(LIST);
    }

    /** A gateway behind us may go by the headers, so they must say what the body says. Either may be null. */
    public void requireHeaders(@Nullable String mcpMethod, @Nullable String mcpName) {
        boolean agree = (mcpMethod == null || mcpMethod.equals(method))
                && (mcpName == null || tool == null || names(mcpName, tool));
        if (!agree) {
            throw new BadMessage(HEADER_MISMATCH, "Mcp-Method or Mcp-Name does not say what the body says");
        }
    }

    private static boolean names(String header, String tool) {
        Matcher wrapped = WRAPPED.matcher(header);
        return wrapped.matches()
                ? wrapped.group(1).equals(Base64.getEncoder().encodeToString(tool.getBytes(UTF_8)))
                : header.equals(tool);
    }

    private static JsonNode parse(byte[] body) {
        try {
            return JSON.readTree(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
        } catch (CharacterCodingException | JsonProcessingException malformed) {
            boolean repeats = String.valueOf(malformed.getMessage()).startsWith("Duplicate field");
            throw repeats
                    ? new BadMessage(INVALID_REQUEST, "an object repeats a key")
                    : new BadMessage(
                            PARSE_ERROR,
                            "the body is not one JSON value in UTF-8, nested at most " + DEEPEST + " deep");
        }
    }

    /** Go matches keys in any case, and JavaScript gives one key a meaning of its own. */
    private static void requireOneReading(JsonNode node) {
        if (node.isObject()) {
            var keys = new HashSet<String>();
            node.fieldNames()
                    .forEachRemaining(key -> refuseIf(
                            !keys.add(folded(key)) || key.equals("__proto__"),
                            "an object has two keys that differ only in case, or the key __proto__"));
        }
        node.forEach(Message::requireOneReading);
    }

    private static String folded(String key) {
        return key.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    private static String name(JsonNode value, String field) {
        refuseIf(
                !value.isTextual() || !NAME.matcher(value.asText()).matches(),
                field + ": expected up to 200 ASCII characters without spaces");
        return value.asText();
    }

    private static void refuseIf(boolean bad, String why) {
        if (bad) {
            throw new BadMessage(INVALID_REQUEST, why);
        }
    }
}
