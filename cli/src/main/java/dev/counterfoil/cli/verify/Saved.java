package dev.counterfoil.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** An answer of the API that someone saved to a file. */
record Saved(Path file, JsonNode json) {
    private static final int LARGEST = 64 << 20;

    /** A bare JWS, also one that a mail program wrapped, is read as a JSON string. {@code -} is standard input. */
    static Saved read(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw new InvalidInput("it is larger than 64 MB");
            }
            String bare = new String(bytes, UTF_8).replaceAll("[\\s\\uFEFF]", "");
            if (bare.isEmpty()) {
                throw new InvalidInput("it is empty");
            }
            return new Saved(file, Jws.hasShape(bare) ? TextNode.valueOf(bare) : json(bytes));
        } catch (IOException e) {
            throw new InvalidInput("cannot read " + file + " (" + e.getClass().getSimpleName() + ")");
        } catch (InvalidInput e) {
            throw e.in(file.toString());
        }
    }

    private static JsonNode json(byte[] bytes) {
        try {
            return Json.read(bytes, JsonNode.class);
        } catch (InvalidInput e) {
            throw e.in("expected the API's JSON, or a JWS alone in UTF-8");
        }
    }

    /** Empty if the answer says that it was not signed. */
    Optional<Jws> jws() {
        JsonNode jws = json.isObject() ? json.path("jws") : json;
        if (jws.isNull()) {
            return Optional.empty();
        } else if (!jws.isTextual()) {
            String problem = json.has("detail")
                    ? "; it holds an error: " + json.path("detail").asText()
                    : "";
            throw complaint("expected a JWS, or JSON with a field jws" + problem);
        }
        return Optional.of(new Jws(jws.asText()));
    }

    KeySet keys() {
        try {
            return KeySet.read(json);
        } catch (InvalidInput e) {
            throw e.in(file.toString());
        }
    }

    InvalidInput complaint(String message) {
        return new InvalidInput(message).in(file.toString());
    }
}
