package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.client.Http;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An EVM chain, where each anchor is a transaction of one wallet. The signer only says where to look: a wallet numbers
 * its transactions, so the reader's own node shows whether any was left out.
 *
 * @param wallet null to take the signer's word for it
 */
record ChainPlace(URI node, @Nullable Address wallet, ClientOptions client) implements Place {
    private static final String ANCHORS = "/api/pay/anchors";

    @Override
    public String kind() {
        return "chain";
    }

    @Override
    public List<Anchor> read(String origin) throws IOException {
        long chain = number(call("eth_chainId"));
        // Counted before the signer is asked, so that an anchor which is made meanwhile does not seem hidden.
        Address sender = wallet != null ? wallet : namedBySigner(chain, origin);
        if (sender == null) {
            return List.of();
        }
        long sent = number(call("eth_getTransactionCount", sender.hex(), "latest"));
        Map<Long, Anchor> byNonce = new TreeMap<>();
        for (JsonNode hint : hints(chain, origin)) {
            Bytes32 hash = Bytes32.parse(hint.path("tx_hash").asText());
            JsonNode found = call("eth_getTransactionByHash", hash.hex());
            if (found.hasNonNull("blockNumber") && found.path("from").asText().equalsIgnoreCase(sender.hex())) {
                String text = new String(
                        HexFormat.of().parseHex(found.path("input").asText().substring(2)), UTF_8);
                byNonce.put(number(found.path("nonce")), anchor(chain, hash.hex(), text));
            }
        }
        long shown = byNonce.keySet().stream().filter(nonce -> nonce < sent).count();
        if (shown < sent) {
            throw new Unproven(
                    "the anchor wallet %s has sent %d transactions, and only %d were found. The signer is leaving some out, or your node has dropped old transactions"
                            .formatted(sender, sent, shown));
        }
        return List.copyOf(byNonce.values());
    }

    /** The signer posts the ledger's newest checkpoint, which may be later than this one. */
    @Override
    public Anchor put(Note checkpoint) throws IOException {
        long chain = number(call("eth_chainId"));
        JsonNode posted = client.signer(client.admin()).send("POST", ANCHORS + "?chain=" + chain, null);
        Terminal.note("The anchor wallet is " + posted.path("wallet").asText() + ". Auditors need that, from you.");
        return anchor(
                chain,
                posted.path("tx_hash").asText(),
                posted.path("checkpoint").asText());
    }

    private @Nullable Address namedBySigner(long chain, String origin) {
        JsonNode hints = hints(chain, origin);
        if (hints.isEmpty()) {
            return null;
        }
        Address named = Address.parse(hints.path(0).path("wallet").asText());
        Terminal.note("Taking the signer's word that the anchor wallet is " + named + "; --anchor-wallet does not.");
        return named;
    }

    private JsonNode hints(long chain, String origin) {
        return client.signer(client.reader())
                .list(ANCHORS + "?limit=1000&chain=" + chain + "&origin=" + Api.escape(origin))
                .path("items");
    }

    private static Anchor anchor(long chain, String hash, String checkpoint) {
        return new Anchor("chain " + chain + " transaction " + hash, new Note(checkpoint));
    }

    private static long number(JsonNode hex) {
        return Long.decode(hex.asText());
    }

    private JsonNode call(String method, String... parameters) throws IOException {
        byte[] request = Json.write(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", parameters));
        try {
            JsonNode answer = Json.MAPPER.readTree(Http.send(HttpRequest.newBuilder(node)
                            .timeout(Duration.ofSeconds(30))
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofByteArray(request))
                            .build())
                    .body());
            if (!answer.has("result")) {
                throw new Failure("the node of --chain refused " + method);
            }
            return answer.path("result");
        } catch (IOException e) {
            throw new Failure("the node of --chain gave no answer (" + Http.reason(e) + ")");
        }
    }
}
