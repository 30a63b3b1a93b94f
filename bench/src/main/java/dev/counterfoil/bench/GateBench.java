package dev.counterfoil.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;

/** The Gate, recording every answer, beside OPA on the same policy and requests. Runs alternate; medians are given. */
final class GateBench {
    private static final String CHECK = "/api/gate/check";
    private static final int COMPARED = 5000;
    private static final String PEER = "OPA, the decision, reasons and facts";
    private static final String TERSE_PEER = "OPA, the decision and reasons alone";

    private final Rig rig;
    private final Market market;
    private final Map<String, String> keys = new ConcurrentHashMap<>();
    private final Results results = new Results();

    private GateBench(Rig rig, Market market) {
        this.rig = rig;
        this.market = market;
    }

    static String run(Market.Size size, Duration length, int rounds) throws IOException {
        try (Devnet chain = Devnet.start()) {
            System.err.println("Making " + size.agents() + " agents and " + size.payees() + " payees on chain");
            var market = new Market(chain, size);
            chain.blocks().startTicking();
            try (Rig rig = Rig.start(chain.url())) {
                return new GateBench(rig, market).run(length, rounds);
            }
        }
    }

    private String run(Duration length, int rounds) throws IOException {
        storePolicy(false);
        enrol();
        Path requests = Files.write(
                rig.folder().resolve("requests"),
                market.requests.stream()
                        .map(request -> keys.get(request.agent()) + " " + new String(Json.write(request), UTF_8))
                        .toList());
        try (Opa opa = Opa.start(rig.folder(), market, warmPayees())) {
            Map<String, Long> mix = compareAnswers(opa);
            // Round 0 warms both up, and is not counted.
            for (int round = 0; round <= rounds; round++) {
                if (round == 1) {
                    results.clear();
                }
                results.note(TERSE_PEER, Wrk.run(opa.url() + Opa.VERDICT, requests, length));
                results.note("Gate, recorded", timeGate(false, requests, length));
                results.note("Gate, recorded, with the log's sequencer held", timeUnlogged(requests, length));
                results.note(PEER, Wrk.run(opa.url() + Opa.ANSWER, requests, length));
                results.note("Gate, recorded, with a budget hold", timeGate(true, requests, length));
            }
            return report(mix);
        }
    }

    private void storePolicy(boolean withBudget) throws IOException {
        var policy = Json.read(Files.readAllBytes(Product.home().resolve("bench/gate/policy.json")), ObjectNode.class);
        if (withBudget) {
            policy.withArray("constraints")
                    .addObject()
                    .put("type", "payment.budget")
                    .put("max_usd", "1000000")
                    .put("period", "P1D");
        }
        rig.operator().send("PUT", "/api/gate/policies/bench", policy).json();
    }

    private void enrol() {
        System.err.println("Enrolling, and waiting for the backfill");
        together(
                market.agents,
                agent -> keys.put(
                        agent.name(),
                        rig.operator().enrol(agent.name(), agent.wallet().address(), "bench")));
        for (Market.Agent agent : market.agents) {
            rig.serve().process().await("the backfill", () -> rig.operator()
                    .get("/api/agents/" + agent.name())
                    .json()
                    .path("backfilled")
                    .asBoolean());
        }
    }

    /** The six facts of every payee, as the Gate measured them. */
    private Map<Address, JsonNode> warmPayees() {
        System.err.println("Measuring the payees");
        Map<Address, JsonNode> facts = new ConcurrentHashMap<>();
        together(market.payees, payee -> rig.serve().process().await("the facts of " + payee, () -> {
            var six = (ObjectNode)
                    rig.operator().get("/api/gate/facts?payee=" + payee).json().path("facts");
            facts.put(payee, six.without("familiarity"));
            return six.findValue("not_measured") == null;
        }));
        return facts;
    }

    /** Fails unless the two give the same decision for the same reasons. Gives how often each decision came. */
    private Map<String, Long> compareAnswers(Opa opa) {
        System.err.println("Comparing answers");
        Map<String, Long> mix = new ConcurrentHashMap<>();
        together(market.requests.subList(0, Math.min(COMPARED, market.requests.size())), request -> {
            JsonNode ours = new Client(rig.serve().url(), keys.get(request.agent()))
                    .post(CHECK, request)
                    .json();
            JsonNode theirs = opa.client().post(Opa.VERDICT, request).json();
            if (!agree(ours, theirs)) {
                throw new IllegalStateException("the answers to " + request + " differ:\n" + ours + "\n" + theirs);
            }
            mix.merge(ours.path("decision").asText(), 1L, Long::sum);
        });
        return new TreeMap<>(mix);
    }

    private static Set<String> reasons(JsonNode answer) {
        Set<String> said = new TreeSet<>();
        answer.path("reasons")
                .forEach(reason -> said.add(reason.path("code").asText() + " "
                        + reason.path("level").asText()));
        return said;
    }

    /** The Gate also scores each payment, which OPA is spared. That reason alone may turn a lighter decision into a warning. */
    private static boolean agree(JsonNode ours, JsonNode theirs) {
        Set<String> shared = reasons(ours);
        boolean warns = shared.remove("out_of_character warn");
        boolean logs = shared.remove("out_of_character log");
        String decision = theirs.path("decision").asText();
        String expected =
                warns && !decision.equals("block") ? "warn" : logs && decision.equals("allow") ? "log" : decision;
        return shared.equals(reasons(theirs)) && ours.path("decision").asText().equals(expected);
    }

    /** Fails unless every answer was recorded and most made a hold if they should. Leaves Postgres nothing to do. */
    private Wrk timeGate(boolean withBudget, Path requests, Duration length) throws IOException {
        storePolicy(withBudget);
        String records = "select coalesce(sum(length(ids) / 16), 0) from ledger.inbox";
        String holds = "select count(*) from gate.hold where id >= ledger.first_id('" + Instant.now() + "')";
        long before = rig.number(records);
        Wrk run = Wrk.run(rig.serve().url() + CHECK, requests, length);
        if (rig.number(records) - before < run.requests() || (withBudget && rig.number(holds) < run.requests() * 0.9)) {
            throw new IllegalStateException("fewer records or holds than answers");
        }
        rig.postgres().sql("vacuum analyze");
        rig.postgres().sql("checkpoint");
        return run;
    }

    /** What the Merkle log costs: its task's lock is taken from it, and afterwards it is left to catch up. */
    private Wrk timeUnlogged(Path requests, Duration length) throws IOException {
        Wrk run;
        try (var holder = rig.postgres().connect();
                var sql = holder.createStatement()) {
            sql.execute("select pg_advisory_lock(hashtextextended('counterfoil.task.ledger.sequence', 0))");
            run = timeGate(false, requests, length);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        long records = rig.number("select sum(length(ids) / 16) from ledger.inbox");
        rig.serve().process().await("the log", () -> rig.number("select size from log.head") >= records);
        return run;
    }

    private String report(Map<String, Long> mix) {
        String table = results.table(Map.of("To OPA with facts", PEER, "To OPA without", TERSE_PEER));
        long stored = rig.number(
                "select sum(pg_total_relation_size(oid)) from pg_class where relkind = 'r' and relnamespace = 'ledger'::regnamespace");
        return table + "\nThe answers compared agreed: " + mix + ". Stored for each record, indexes included: "
                + stored / rig.number("select count(*) from ledger.record") + " bytes.";
    }

    private static <T> void together(List<T> items, Consumer<T> work) {
        var threads = new ForkJoinPool(64);
        try {
            threads.submit(() -> items.parallelStream().forEach(work)).join();
        } finally {
            threads.shutdownNow();
        }
    }
}
