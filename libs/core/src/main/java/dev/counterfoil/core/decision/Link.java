package dev.counterfoil.core.decision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Rendering;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;

/**
 * One entry of a decision chain, in the format of the decision-gate tool: its {@code entry_hash} is the SHA-256 of its
 * other fields, {@code prev_hash} among them, as Python writes them sorted and compact.
 */
public record Link(@JsonValue ObjectNode fields) {
    public static final String DECISION = "decision";
    public static final String OUTCOME = "outcome";
    public static final String GENESIS = "0".repeat(64);
    public static final int LONGEST_LINE = 16 << 20;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSxxx").withZone(ZoneOffset.UTC);

    /** Numbers are read as Python reads them. A repeated key is refused, since readers differ on which one counts. */
    private static final ObjectMapper LINES = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Link {}

    public static Link after(String previousHash, Instant now, ObjectNode own) {
        ObjectNode fields = own.deepCopy().put("prev_hash", previousHash).put("committed_at", TIME.format(now));
        return new Link(fields.put("entry_hash", hashOf(fields)));
    }

    /** Throws {@link Unproven} if the line is not one JSON object. */
    public static Link parse(byte[] line) {
        try {
            if (LINES.readTree(line) instanceof ObjectNode fields) {
                return new Link(fields);
            }
            throw new Unproven("it is not a JSON object");
        } catch (JsonEOFException torn) {
            throw new Unproven("it is cut short, as by a crash during a write");
        } catch (IOException malformed) {
            boolean repeated = String.valueOf(malformed.getMessage()).startsWith("Duplicate field");
            throw new Unproven(repeated ? "it has the same key twice" : "it is not valid JSON");
        }
    }

    public String hash() {
        return text("entry_hash");
    }

    public boolean matchesItsHash() {
        return hashOf(fields).equals(hash());
    }

    public boolean isSend() {
        return text("type").equals(DECISION) && text("decision").equals(Choice.SEND.name());
    }

    /** Empty if there is no such field, or it is not text. */
    public String text(String field) {
        return fields.path(field).isTextual() ? fields.path(field).asText() : "";
    }

    /** In ASCII, with its line feed. */
    public byte[] line() {
        return (new String(Rendering.PYTHON.of(fields), UTF_8) + "\n").getBytes(UTF_8);
    }

    private static String hashOf(ObjectNode fields) {
        ObjectNode hashed = fields.objectNode().setAll(fields);
        hashed.remove("entry_hash");
        return HexFormat.of().formatHex(Hashes.sha256(Rendering.PYTHON_COMPACT.of(hashed)));
    }
}
