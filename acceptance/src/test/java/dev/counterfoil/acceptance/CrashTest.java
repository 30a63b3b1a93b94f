package dev.counterfoil.acceptance;

import static dev.counterfoil.acceptance.Answers.atOnce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.database.Database;
import dev.counterfoil.database.DatabaseUrl;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
    private static final int CLIENTS = 16;

    /** Every answer that a client received, by its id. */
    private final Map<String, JsonNode> received = new ConcurrentHashMap<>();

    @Test
    void everyAnswerThatAClientReceivedSurvivesAKillOfTheServerAndOfPostgres(@TempDir Path data) throws Exception {
        try (var chain = Devnet.start()) {
            chain.blocks().startTicking();
            String rpc = chain.url().toString();
            Address seller = chain.wallet().address();

            try (var serve = Serve.start(data, rpc)) {
                assertDurableAndLocked(data);
                serve.operator().putDailyBudget("daily", "1000");
                serve.operator().enrol("shopper", chain.wallet().address(), "daily");
                killUnderLoad(serve, seller, serve.server());
                assertThat(serve.process().err()).contains("the server died");
            }
            try (var serve = Serve.start(data, rpc)) {
                killUnderLoad(serve, seller, serve.postgres());
                assertThat(serve.process().err()).contains("Postgres died");
            }
            try (var serve = Serve.start(data, rpc)) {
                assertThat(data.resolve("postgres/postgres.log")).content().contains("automatic recovery in progress");
                received.forEach((id, answer) -> {
                    JsonNode recorded =
                            serve.operator().get("/api/gate/checks/" + id).json();
                    assertThat(recorded.findValue("decision")).isEqualTo(answer.required("decision"));
                });
                long holds = received.values().stream()
                        .filter(answer -> answer.hasNonNull("hold"))
                        .count();
                JsonNode budget =
                        serve.operator().get("/api/agents/shopper/budget").json();
                assertThat(Devnet.usd(budget.at("/budgets/0/held_usd").asText()).micros())
                        .isGreaterThanOrEqualTo(holds * 1000)
                        .isPositive();
            }
        }
    }

    private void killUnderLoad(Serve serve, Address seller, ProcessHandle victim) {
        int enough = received.size() + 1000;
        var load = CompletableFuture.runAsync(
                () -> atOnce(CLIENTS, i -> askUntilCutOff(serve.operator(), seller)), task -> new Thread(task).start());
        serve.process().await("answers", () -> received.size() >= enough || load.isDone());
        assertThat(load).isNotDone();

        List<ProcessHandle> backends = victim.descendants().toList();
        victim.destroyForcibly();
        backends.forEach(ProcessHandle::destroyForcibly);

        assertThat(serve.process().exitCode()).isEqualTo(1);
        load.join();
    }

    private UncheckedIOException askUntilCutOff(Client operator, Address seller) {
        try {
            while (true) {
                Client.Answer answer = operator.check("shopper", seller, "0.001");
                if (answer.status() != 503) {
                    JsonNode check = answer.json();
                    received.put(check.required("id").asText(), check);
                }
            }
        } catch (UncheckedIOException cutOff) {
            return cutOff;
        }
    }

    /** A kill leaves the kernel's cache intact, so it cannot show that writes reach the disk. The settings do. */
    private static void assertDurableAndLocked(Path data) throws IOException, SQLException {
        String port =
                Files.readAllLines(data.resolve("postgres/data/postmaster.pid")).get(3);
        String location = "127.0.0.1:" + port + "/counterfoil";
        var owner = new DatabaseUrl("postgres", Files.readString(data.resolve("postgres/password")), location);
        try (var connection = new Database(owner).connect()) {
            for (String setting : List.of("fsync", "synchronous_commit", "full_page_writes")) {
                var row = connection.createStatement().executeQuery("show " + setting);
                assertThat(row.next() ? row.getString(1) : null).as(setting).isEqualTo("on");
            }
            var unlogged = connection.createStatement().executeQuery("select from pg_class where relpersistence = 'u'");
            assertThat(unlogged.next()).as("an unlogged table").isFalse();
        }
        for (String user : List.of("postgres", "counterfoil_standalone")) {
            assertThatThrownBy(new Database(new DatabaseUrl(user, "", location))::connect)
                    .hasMessageContaining("password");
        }
    }
}
