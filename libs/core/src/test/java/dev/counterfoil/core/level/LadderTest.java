package dev.counterfoil.core.level;

import static dev.counterfoil.core.level.Rung.Result.HELD;
import static dev.counterfoil.core.level.Rung.Result.NOT_HELD;
import static dev.counterfoil.core.level.Rung.Result.NOT_MEASURED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.record.Endpoint;
import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.record.Reading;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.core.value.Usd;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LadderTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final Instant LONG_AGO = NOW.minus(Duration.ofDays(40));
    private static final Spending.Payment PAYMENT = new Spending.Payment(Bytes32.of(new byte[32]), 5);
    private static final Spending UNTRACKED = new Spending(9, NOW, null, false, null, 0, null, null);
    private static final AgentRecord NO_URI = new AgentRecord(1, 9, NOW, null, null, null, List.of(), Map.of());
    private static final Measurement<Usd> UNREAD = new Measurement.NotMeasured<>("the node is unavailable");
    private static final List<Reading> DOCUMENTS = Stream.of(
                    "<html>",
                    "[".repeat(99),
                    "{\"name\":\"A\"}",
                    "{\"services\":[\"a.eth\"]}",
                    "{\"services\":[\"https://a.example\",\"https://b.example\"]}")
            .map(text -> Reading.of(text.getBytes(UTF_8)))
            .toList();

    private final Random random = new Random(9);

    @Test
    void paymentLevelsNeedNoDocumentAndTurnAtTheirThresholds() {
        assertThat(level(paid(3), usd("9.999999"))).isEqualTo(7);
        assertThat(level(paid(2), usd("10"))).isEqualTo(8);
        assertThat(Ladder.of(NO_URI, paid(3), List.of(usd("4"), usd("6"))).level())
                .isEqualTo(9);
    }

    @Test
    void anUnreadBalanceDecidesNothingThatItCouldChange() {
        assertThat(results(paid(3), usd("4"), UNREAD)).containsExactly(HELD, NOT_MEASURED, NOT_MEASURED);
        assertThat(results(paid(2), UNREAD)).containsExactly(HELD, NOT_MEASURED, NOT_HELD);
        assertThat(results(paid(3), usd("10"), UNREAD)).containsExactly(HELD, HELD, HELD);
    }

    @Test
    void missingHistoryIsNeverReadAsNoPayment() {
        Instant lately = NOW.minus(Duration.ofDays(1));
        assertThat(results(UNTRACKED)).containsOnly(NOT_MEASURED);
        assertThat(results(new Spending(9, NOW, LONG_AGO, true, null, 0, null, null)))
                .containsOnly(NOT_HELD);
        assertThat(results(new Spending(9, NOW, LONG_AGO, true, null, 0, null, lately)))
                .containsOnly(NOT_MEASURED);
        assertThat(results(new Spending(9, NOW, lately, false, PAYMENT, 3, lately, null), usd("10")))
                .containsExactly(HELD, HELD, NOT_MEASURED);
        assertThat(results(new Spending(9, NOW, LONG_AGO, true, PAYMENT, 2, lately, lately), usd("10")))
                .containsExactly(HELD, HELD, NOT_MEASURED);
    }

    @Test
    void aLevelIsLostOnlyByEvidence() {
        Ladder untracked = Ladder.of(NO_URI, UNTRACKED, List.of());
        assertThat(untracked.supersedes(null)).isFalse();
        assertThat(untracked.supersedes(9)).isFalse();
        assertThat(untracked.supersedes(3)).isTrue();
        Ladder eight = Ladder.of(NO_URI, paid(2), List.of(usd("10")));
        assertThat(Stream.of(null, 7, 8, 9).map(eight::supersedes)).containsExactly(true, true, false, true);
    }

    @Test
    void everyLadderIsOrderedAndEveryRungHasItsEvidence() {
        Set<Integer> levels = new HashSet<>();
        for (int i = 0; i < 10_000; i++) {
            Spending spending = anySpending();
            List<Measurement<Usd>> balances = List.of(pick(List.of(usd("0"), usd("10"), UNREAD)));
            Ladder ladder = Ladder.of(anyRecord(), spending, balances);
            levels.add(ladder.level());
            assertThat(ladder.rungs().subList(7, 10)).isEqualTo(Ladder.ofPayments(spending, balances));
            for (int level = 0; level <= Ladder.TOP; level++) {
                Rung rung = ladder.rungs().get(level);
                assertThat(rung.level()).isEqualTo(level);
                assertThat(rung.measuredAt() == null).isEqualTo(rung.result() == NOT_MEASURED);
                assertThat(rung.isHeld() && level > ladder.level()).isFalse();
                if (rung.isHeld() && level != 0 && level != 7) {
                    assertThat(ladder.rungs().get(level - 1).isHeld()).isTrue();
                }
            }
        }
        assertThat(levels).hasSize(10);
    }

    @Test
    void notKnowingAboutAnEndpointNeverTurnsARungOver() {
        int turnedUnknown = 0;
        for (int i = 0; i < 10_000; i++) {
            AgentRecord full = anyRecord();
            var fewer = new HashMap<>(full.endpoints());
            fewer.remove(random.nextInt(2));
            var less = new AgentRecord(1, 9, NOW, full.uri(), full.probe(), full.file(), full.asked(), fewer);
            for (int level = 0; level <= 6; level++) {
                Rung.Result before = RecordLevels.of(full).get(level).result();
                Rung.Result after = RecordLevels.of(less).get(level).result();
                assertThat(after).isIn(before, NOT_MEASURED);
                turnedUnknown += after == before ? 0 : 1;
            }
        }
        assertThat(turnedUnknown).isPositive();
    }

    @Test
    void theDefinitionsPublishTheThresholdsInUse() throws IOException {
        JsonNode level = thresholds(Ladder.DEFINITION);
        assertThat(level.path("least_balance_usd").asText()).isEqualTo(PaymentLevels.LEAST_BALANCE.toString());
        assertThat(level.path("fewest_counterparties").asInt()).isEqualTo(PaymentLevels.FEWEST_COUNTERPARTIES);
        assertThat(level.path("least_paid_usd").asText()).isEqualTo(Spending.LEAST_PAID.toString());
        assertThat(level.path("window_days").asLong()).isEqualTo(Spending.WINDOW.toDays());
        assertThat(level.path("most_transfers_read").asInt()).isEqualTo(Spending.MOST_TRANSFERS);
        JsonNode probe = thresholds(Reading.DEFINITION);
        assertThat(probe.path("most_endpoints").asInt()).isEqualTo(Reading.MOST_ENDPOINTS);
        assertThat(probe.path("endpoint_deadline_seconds").asLong()).isEqualTo(Endpoint.DEADLINE.toSeconds());
        assertThat(probe.path("earlier_finding_stands_days").asLong()).isEqualTo(Probe.SHOWN_STANDS.toDays());
    }

    private static JsonNode thresholds(String id) throws IOException {
        try (var in = Ladder.class.getResourceAsStream("/definitions/" + id + ".json")) {
            return Json.MAPPER.readTree(in).path("thresholds");
        }
    }

    private AgentRecord anyRecord() {
        if (random.nextInt(10) == 0) {
            return NO_URI;
        }
        var uri = new Untrusted("uri", "x");
        if (random.nextInt(4) == 0) {
            Probe failed = probe(pick(List.of(ProbeState.GONE, ProbeState.UNKNOWN, ProbeState.PAYWALLED)), false);
            return new AgentRecord(1, 9, NOW, uri, random.nextBoolean() ? null : failed, null, List.of(), Map.of());
        }
        Reading reading = pick(DOCUMENTS);
        List<Integer> asked =
                reading.endpoints().stream().map(Endpoint::position).toList();
        Map<Integer, Probe> endpoints = new HashMap<>();
        asked.forEach(at -> endpoints.put(at, probe(pick(List.of(ProbeState.values())), random.nextBoolean())));
        return new AgentRecord(1, 9, NOW, uri, probe(ProbeState.ANSWERED, false), reading.file(), asked, endpoints);
    }

    private static Probe probe(ProbeState state, boolean greets) {
        var seen = new Observation(
                state, "so it was", greets && state == ProbeState.ANSWERED ? Observation.Handshake.MCP : null);
        return Probe.after(null, new Probe.Try(seen, NOW));
    }

    private Spending anySpending() {
        return pick(
                List.of(UNTRACKED, new Spending(9, NOW, LONG_AGO, true, null, 0, null, null), paid(random.nextInt(5))));
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    private static Spending paid(int counterparties) {
        return new Spending(9, NOW, LONG_AGO, true, PAYMENT, counterparties, NOW, null);
    }

    private static Measurement<Usd> usd(String dollars) {
        return new Measurement.Measured<>(Usd.parse(dollars), "balanceOf", NOW, 9, Ladder.DEFINITION);
    }

    private static int level(Spending spending, Measurement<Usd> balance) {
        return Ladder.of(NO_URI, spending, List.of(balance)).level();
    }

    @SafeVarargs
    private static List<Rung.Result> results(Spending spending, Measurement<Usd>... balances) {
        List<Measurement<Usd>> all = new ArrayList<>();
        for (Measurement<Usd> balance : balances) {
            all.add(balance);
        }
        return Ladder.ofPayments(spending, all).stream().map(Rung::result).toList();
    }
}
