package dev.counterfoil.devnet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.web3j.utils.Numeric;

/** Blocking JSON-RPC, for what the verbs do not cover. An error or no answer is a {@link DevnetFailure}. */
public final class Rpc {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final URI url;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    public Rpc(URI url) {
        this.url = url;
    }

    public URI url() {
        return url;
    }

    /** The call's {@code result}. Parameters are written as Jackson writes them. */
    public JsonNode call(String method, Object... params) {
        byte[] body = Json.write(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", List.of(params)));
        var request = HttpRequest.newBuilder(url)
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        try {
            JsonNode answer = Json.MAPPER.readTree(
                    http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body());
            if (!answer.has("result")) {
                throw new DevnetFailure(method + " was refused: " + answer.path("error"));
            }
            return answer.get("result");
        } catch (IOException e) {
            throw new DevnetFailure(method + " got no answer from the local chain", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DevnetFailure(method + " was interrupted", e);
        }
    }

    /** What a function returns at the head, as hex. {@link Abi#call} says which arguments there can be. */
    public String view(Address contract, String signature, Object... arguments) {
        return call("eth_call", Map.of("to", contract, "data", Abi.call(signature, arguments)), "latest")
                .asText();
    }

    public static BigInteger quantity(JsonNode hex) {
        return Numeric.toBigInt(hex.asText());
    }

    public static String hex(long quantity) {
        return "0x" + Long.toHexString(quantity);
    }
}
