package dev.counterfoil.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.DataFolder;
import dev.counterfoil.cli.client.Http;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Learns which chain each node serves, and remembers it, so that a restart does not need the node to be up. */
final class Nodes {
    private static final Pattern DECLARED = Pattern.compile("([0-9]{1,18})=(.*)");
    private static final int TRIES = 5;
    private static final Duration PAUSE = Duration.ofMillis(600);

    /** Keyed by a hash, since a node's URL may hold an API key. */
    record Memory(Map<String, Long> chainIds) {
        Memory {
            Json.required(chainIds, "chain_ids");
        }
    }

    record Node(URI url, @Nullable Long declaredChain) {
        static Node parse(String text) {
            var declared = DECLARED.matcher(text);
            return declared.matches()
                    ? new Node(Http.url(declared.group(2), "--rpc"), Long.valueOf(declared.group(1)))
                    : new Node(Http.url(text, "--rpc"), null);
        }

        String key() {
            return HexFormat.of().formatHex(Hashes.sha256(url.toString().getBytes(UTF_8)));
        }

        @Override
        public String toString() {
            return "the node at " + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
        }
    }

    private Nodes() {}

    /** The value of COUNTERFOIL_RPC, in which every URL has its chain id in front. */
    static String identify(List<Node> nodes, Path file) throws IOException {
        var known = new TreeMap<String, Long>();
        if (Files.exists(file)) {
            known.putAll(DataFolder.read(file, Memory.class).chainIds());
        }
        var entries = new ArrayList<String>();
        for (Node node : nodes) {
            long chain = chainOf(node, known.get(node.key()));
            known.put(node.key(), chain);
            entries.add(chain + "=" + node.url());
        }
        PrivateFiles.write(file, Json.write(new Memory(known)));
        return String.join(",", entries);
    }

    private static long chainOf(Node node, @Nullable Long remembered) {
        Long declared = node.declaredChain();
        try {
            long chain = ask(node);
            if (declared != null && declared != chain) {
                throw new InvalidInput(node + " serves chain " + chain + ", not " + declared).in("--rpc");
            }
            return chain;
        } catch (Failure unreachable) {
            Long assumed = declared != null ? declared : remembered;
            if (assumed == null) {
                throw new Failure(unreachable.getMessage()
                        + ". Check the URL, or start without the node by naming its chain: --rpc CHAIN_ID=URL");
            }
            Terminal.note("Warning: " + unreachable.getMessage() + ". Taking it for chain " + assumed
                    + "; until it answers, facts are not measured.");
            return assumed;
        }
    }

    /** A node that answers without an id may be at its rate limit, so it is asked again. */
    private static long ask(Node node) {
        for (int tried = 1; ; tried++) {
            HttpResponse<byte[]> response = post(node);
            try {
                return Long.decode(
                        Json.MAPPER.readTree(response.body()).path("result").asText());
            } catch (IOException | NumberFormatException e) {
                if (tried == TRIES) {
                    throw new Failure(node + " gave no chain id (HTTP " + response.statusCode() + ")");
                }
            }
            pause();
        }
    }

    private static HttpResponse<byte[]> post(Node node) {
        var request = HttpRequest.newBuilder(node.url())
                .timeout(Duration.ofSeconds(10))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"eth_chainId\",\"params\":[]}"));
        String user = node.url().getUserInfo();
        if (user != null) {
            // The JDK's client ignores this part of a URL.
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
        }
        try {
            return Http.send(request.build());
        } catch (IOException e) {
            throw new Failure(node + " is unreachable (" + Http.reason(e) + ")");
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
