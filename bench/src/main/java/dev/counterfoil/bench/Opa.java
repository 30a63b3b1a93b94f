package dev.counterfoil.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Open Policy Agent at its fastest: facts in memory, an optimised bundle, no logs, no authentication, rare GC. */
record Opa(Child process, String url) implements AutoCloseable {
    /** The version 0 API takes the body as the input, so OPA gets the very requests that the Gate does. */
    static final String VERDICT = "/v0/data/gate/verdict";

    static final String ANSWER = "/v0/data/gate/answer";

    static Opa start(Path folder, Market market, Map<Address, JsonNode> facts) throws IOException {
        Map<String, Object> agents = market.agents.stream().collect(Collectors.toMap(Market.Agent::name, Opa::history));
        Path data = Files.write(
                folder.resolve("data.json"),
                Json.write(Map.of("agents", agents, "payees", facts, "index", Map.of("age_seconds", 0))));
        return serve(
                folder,
                Product.home().resolve("bench/gate/policy.rego"),
                data,
                Product.freePort(),
                "gate/verdict",
                "gate/answer");
    }

    static Opa serve(Path folder, Path policy, Path data, int port, String... entries) throws IOException {
        Path source = Files.createDirectories(folder.resolve("opa"));
        Files.copy(policy, source.resolve("policy.rego"));
        Files.copy(data, source.resolve("data.json"));
        String bundle = folder.resolve("bundle.tar.gz").toString();
        var command = new ArrayList<>(List.of("opa", "build", "-O1", "-b", source.toString(), "-o", bundle));
        Stream.of(entries).forEach(entry -> command.addAll(List.of("-e", entry)));
        Child build = Child.start("opa-build", Map.of(), command);
        if (build.exitCode() != 0) {
            throw new IllegalStateException("opa build failed: " + build);
        }
        String address = "127.0.0.1:" + port;
        var opa = new Opa(
                Child.start(
                        "opa",
                        Map.of("GOGC", "800"),
                        List.of(
                                "opa",
                                "run",
                                "--server",
                                "--addr",
                                address,
                                "--log-level",
                                "error",
                                "--skip-version-check",
                                "--optimize-store-for-read-speed",
                                "--shutdown-grace-period",
                                "0",
                                "-b",
                                bundle)),
                "http://" + address);
        opa.process.await("its health", opa::isUp);
        return opa;
    }

    private static Map<String, Object> history(Market.Agent agent) {
        Map<String, Object> paid = new HashMap<>();
        Map<String, Object> ends = new HashMap<>();
        agent.paid().forEach((payee, amount) -> {
            paid.put(payee.hex(), amount.dollars());
            ends.put(payee.hex().substring(2, 5) + payee.hex().substring(38), true);
        });
        Usd largest = Collections.max(agent.paid().values());
        return Map.of("paid", paid, "ends", ends, "largest", largest.dollars(), "complete", true);
    }

    Client client() {
        return Client.anonymous(url);
    }

    private boolean isUp() {
        try {
            return client().get("/health?bundles").status() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    @Override
    public void close() {
        process.close();
    }
}
