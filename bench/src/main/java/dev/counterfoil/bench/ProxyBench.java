package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The proxy, recording every call, beside nginx asking OPA, on the same rule and upstream. Runs alternate. */
final class ProxyBench {
    private static final String CREDENTIAL = "sk-bench-7Qm2xV9dLk04pRzt";
    private static final String PEER = "nginx asking OPA, nothing recorded";
    private static final int AGENTS = 100;
    private static final int REQUESTS = 20_000;

    private final Rig rig;
    private final int proxyPort;
    private final Map<String, String> values = Map.of(
            "UPSTREAM_PORT",
            "" + Product.freePort(),
            "PEER_PORT",
            "" + Product.freePort(),
            "OPA_PORT",
            "" + Product.freePort(),
            "CREDENTIAL",
            CREDENTIAL);
    private final String upstream = "http://127.0.0.1:" + values.get("UPSTREAM_PORT");
    private final String peer = "http://127.0.0.1:" + values.get("PEER_PORT");
    private final Map<String, String> agents = new LinkedHashMap<>();
    private final Results results = new Results();

    private ProxyBench(Rig rig, int proxyPort) {
        this.rig = rig;
        this.proxyPort = proxyPort;
    }

    static String run(Duration length, int rounds) throws IOException {
        int port = Product.freePort();
        try (Devnet chain = Devnet.start();
                Rig rig = Rig.start(chain.url(), "--proxy-port", "" + port)) {
            return new ProxyBench(rig, port).compare(length, rounds);
        }
    }

    private String compare(Duration length, int rounds) throws IOException {
        List<String> keys = IntStream.range(0, AGENTS)
                .mapToObj(i -> enrol("dev-agent-" + i))
                .toList();
        String outsider = enrol("outsider");
        Path ours = requests("ours", keys, "/" + upstream);
        Path theirs = requests("theirs", keys, "");
        Path data = Files.write(rig.folder().resolve("data.json"), Json.write(Map.of("agents", agents)));
        try (Child api = nginx("upstream.conf");
                Opa opa = Opa.serve(
                        rig.folder(),
                        Product.home().resolve("bench/proxy/policy.rego"),
                        data,
                        Integer.parseInt(String.valueOf(values.get("OPA_PORT"))),
                        "proxy/allow");
                Child nginx = nginx("nginx.conf")) {
            api.await("the upstream", () -> answers(upstream));
            nginx.await("nginx, before " + opa.url(), () -> answers(peer));
            requireTheRule(peer, keys.get(0), outsider);
            // Round 0 warms both up, and is not counted.
            for (int round = 0; round <= rounds; round++) {
                if (round == 1) {
                    results.clear();
                }
                results.note(PEER, Wrk.run(peer, theirs, length));
                for (boolean scripted : List.of(false, true)) {
                    setRule(scripted);
                    requireTheRule("http://127.0.0.1:" + proxyPort + "/" + upstream, keys.get(0), outsider);
                    results.note(
                            "Proxy, " + (scripted ? "JavaScript" : "declared") + " rule, recorded",
                            timed(ours, length));
                }
            }
        }
        long stored =
                rig.number("select sum(pg_total_relation_size(relid)) from pg_partition_tree('ledger.proxy_record')");
        return results.table(Map.of("To the peer", PEER)) + "\nStored for each call and its outcome, indexes included: "
                + stored / calls() + " bytes.";
    }

    private String enrol(String name) {
        String key = rig.operator()
                .post("/api/agents", Map.of("name", name, "wallets", List.of()))
                .json()
                .path("key")
                .asText();
        agents.put("Bearer " + key, name);
        return key;
    }

    private Path requests(String name, List<String> keys, String prefix) throws IOException {
        var random = new Random(1);
        return Files.write(
                rig.folder().resolve(name),
                Stream.generate(() -> "%s %s/v1/orders/%d?expand=lines"
                                .formatted(
                                        keys.get(random.nextInt(keys.size())), prefix, random.nextInt(1_000_000_000)))
                        .limit(REQUESTS)
                        .toList());
    }

    private Child nginx(String name) throws IOException {
        String text = Files.readString(Product.home().resolve("bench/proxy").resolve(name));
        for (var value : values.entrySet()) {
            text = text.replace(value.getKey(), value.getValue());
        }
        Path file = Files.writeString(rig.folder().resolve(name), text);
        return Child.start(
                "nginx",
                Map.of(),
                List.of("nginx", "-e", "stderr", "-p", rig.folder().toString(), "-c", file.toString()));
    }

    private void setRule(boolean scripted) throws IOException {
        Map<String, Object> connection =
                new HashMap<>(Map.of("headers", Map.of("Authorization", "Bearer " + CREDENTIAL)));
        connection.putAll(
                scripted
                        ? Map.of("prefix", upstream, "agents", List.of("*"))
                        : Map.of(
                                "prefix",
                                upstream + "/v1",
                                "agents",
                                List.of("dev-agent-*"),
                                "methods",
                                List.of("GET", "POST")));
        rig.operator().send("PUT", "/api/proxy/connections/api", connection).json();
        String script = Files.readString(Product.home().resolve("bench/proxy/rule.js"));
        rig.operator()
                .send(
                        "PUT",
                        "/api/proxy/rules/bench",
                        Map.of("script", script, "connections", List.of(scripted ? "api" : "none")))
                .json();
    }

    /** Each part of the rule must refuse something, on both sides. */
    private static void requireTheRule(String url, String key, String outsider) {
        var agent = new Client(url, key);
        List<Boolean> passed = Stream.of(
                        agent.get("/v1/a"),
                        agent.get("/v2/a"),
                        agent.send("DELETE", "/v1/a", null),
                        new Client(url, outsider).get("/v1/a"))
                .map(answer -> answer.status() == 200)
                .toList();
        if (!passed.equals(List.of(true, false, false, false))) {
            throw new IllegalStateException(url + " does not keep the rule: " + passed);
        }
    }

    private Wrk timed(Path requests, Duration length) {
        long before = calls();
        Wrk run = Wrk.run("http://127.0.0.1:" + proxyPort, requests, length);
        if (calls() - before < run.requests()) {
            throw new IllegalStateException("fewer records than answers");
        }
        rig.postgres().sql("vacuum analyze");
        rig.postgres().sql("checkpoint");
        return run;
    }

    private long calls() {
        return rig.number("select count(*) from ledger.proxy_record where subject like 'call:%'");
    }

    private static boolean answers(String url) {
        try {
            return Client.anonymous(url).get("/").status() > 0;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }
}
