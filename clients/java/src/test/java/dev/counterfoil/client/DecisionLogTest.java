package dev.counterfoil.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.decision.ChainReader;
import dev.counterfoil.core.decision.Claim;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Effect;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.decision.RiskBand;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecisionLogTest {
    private static final Path SAMPLES = Path.of(System.getProperty("counterfoil.home"), "../shared/data/decision-gate");
    private static final Decision SEND = Decision.send("pay", RiskBand.UNDER_10);

    @TempDir
    Path folder;

    private DecisionLog log() {
        return new DecisionLog(folder.resolve("log.jsonl"));
    }

    private static DecisionLog sample(String name) {
        assumeTrue(Files.isDirectory(SAMPLES));
        return new DecisionLog(SAMPLES.resolve(name));
    }

    private static ChainReader.Summary summary(DecisionLog log) throws IOException {
        return log.read(link -> {}).summary();
    }

    @Test
    void everySampleLogGivesTheReferenceResultWithItsLineAndCause() throws IOException {
        JsonNode expected = Json.MAPPER.readTree(sample("expected.json").file().toFile());

        assertThat(expected.properties()).hasSize(15).allSatisfy(each -> {
            JsonNode reference = each.getValue().path("reference_verifier");
            DecisionLog log = sample(each.getKey());
            if (reference.path("ok").asBoolean()) {
                assertThat(summary(log).entries()).isPositive();
            } else {
                long line = reference.has("line")
                        ? reference.path("line").asLong()
                        : Files.readAllLines(log.file()).size();
                assertThatThrownBy(() -> summary(log))
                        .hasMessageStartingWith("line " + line + ": ")
                        .hasMessageContaining(reference.path("mismatch").asText("cut short"));
            }
        });
    }

    @Test
    void linesAreWrittenByteForByteAsTheSamplesAre() throws IOException {
        for (String name : List.of("valid-unicode.jsonl", "valid-basic.jsonl")) {
            var written = new ByteArrayOutputStream();
            sample(name).read(link -> written.writeBytes(link.line()));
            assertThat(sample(name).file()).hasBinaryContent(written.toByteArray());
        }
    }

    @Test
    void theFloorIsTheSamplesAtEveryThreshold() throws IOException {
        List<String> compared = new ArrayList<>();
        sample("valid-risk-floors.jsonl").read(link -> {
            Matcher inputs =
                    Pattern.compile("amount=(None|[\\d.]+) reversible=(\\w+)").matcher(link.text("action_id"));
            if (inputs.matches()) {
                RiskBand floor = RiskBand.floor(
                        inputs.group(1).equals("None") ? null : Usd.parse(inputs.group(1)),
                        inputs.group(2).equals("None") ? null : Boolean.valueOf(inputs.group(2)));
                assertThat(floor).hasToString(link.text("risk_band_floor"));
                compared.add(inputs.group());
            }
        });
        assertThat(compared).hasSizeGreaterThan(12);
    }

    @Test
    void outcomesAreNotCountedAsDecisionsAndThoseAfterARefusalAreWarnedOf() throws IOException {
        ChainReader.Summary basic = summary(sample("valid-basic.jsonl"));

        assertThat(basic.byDecision()).isEqualTo(Map.of("SEND", 2L, "NO_SEND", 1L, "DEFER", 1L));
        assertThat(List.of(basic.decisions(), basic.underClaimed(), basic.open()))
                .containsExactly(4L, 1L, 0L);
        assertThat(basic.warnings()).isEmpty();
        assertThat(summary(sample("valid-chain-outcome-after-refusal.jsonl")).warnings())
                .hasSize(2)
                .allMatch(line -> line.contains("not SEND"));
    }

    @Test
    void theActionRunsOnlyForSendAndOnlyOnceItsEntryIsInTheFile() throws IOException {
        DecisionLog.Action<IOException> reading =
                () -> Files.readAllLines(log().file()).size() + " lines";

        assertThat(log().gate(Decision.noSend("pay", RiskBand.UNDER_10, "unknown payee"), reading))
                .isEmpty();
        assertThat(log().gate(Decision.defer("pay", RiskBand.UNDER_10), reading))
                .isEmpty();
        assertThat(log().gate(SEND, reading)).contains("3 lines");
        assertThatThrownBy(() -> log().gate(SEND, () -> Path.of("\0").toString()))
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(summary(log()).outcomes()).isEqualTo(Map.of("done", 1L, "failed", 1L));
    }

    @Test
    void anActionOutsideItsClaimDoesNotRun() throws IOException {
        var claim = new Claim(
                "pay",
                Map.of(),
                new Effect("pay", "shop", "5", "USD"),
                "own",
                Instant.now().plusSeconds(600),
                null);
        Function<String, Proposal> paying =
                amount -> new Proposal(new Effect("pay", "shop", amount, "USD"), Map.of(), Map.of());

        assertThat(log().gate(SEND.claiming(claim), paying.apply("6"), () -> "paid"))
                .isEmpty();
        assertThat(log().gate(SEND.claiming(claim), paying.apply("5"), () -> "paid"))
                .contains("paid");
    }

    @Test
    void nothingRunsIfTheEntryCannotBeKept() throws IOException {
        log().commit(SEND);
        Files.writeString(log().file(), "{\"action_id\": \"to", StandardOpenOption.APPEND);
        String torn = Files.readString(log().file());
        List<String> ran = new ArrayList<>();

        for (Path file : List.of(log().file(), folder, folder.resolve("absent/log.jsonl"), Path.of("/dev/null"))) {
            assertThatThrownBy(() -> new DecisionLog(file).gate(SEND, () -> "ran " + ran.add("it")))
                    .isInstanceOfAny(IOException.class, Unproven.class);
        }
        assertThat(ran).isEmpty();
        assertThat(log().file()).hasContent(torn);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n\n", "\r\n  \r\n"})
    void howeverAnEditorLeftTheEndTheChainGoesOn(String end) throws IOException {
        log().commit(SEND.restingOn(Collections.nCopies(20, "x".repeat(1000)), Map.of()));
        Files.writeString(
                log().file(), "\uFEFF" + Files.readString(log().file()).strip() + end);

        log().commit(SEND);

        assertThat(summary(log()).entries()).isEqualTo(2);
    }

    @Test
    void aRepeatedKeyIsABreak() throws IOException {
        log().commit(SEND);
        Files.writeString(
                log().file(),
                Files.readString(log().file()).replace("{\"action_id\"", "{\"decision\": \"NO_SEND\", \"action_id\""));

        assertThatThrownBy(() -> summary(log())).hasMessage("line 1: it has the same key twice");
    }

    @Test
    void aSendHasOneOutcomeAndCanThenBeWalkedBackOnce() throws IOException {
        String sent = log().commit(SEND).hash();
        String deferred = log().commit(Decision.defer("pay", RiskBand.UNDER_10)).hash();
        var done = new Closing("0xabc", Closing.Status.DONE, null);
        var undone = new Closing("0xdef", Closing.Status.WALKED_BACK, "refunded");
        log().close(sent, done);
        log().close(sent, undone);

        assertThatThrownBy(() -> log().close(sent, done)).hasMessageContaining("already has its outcome");
        assertThatThrownBy(() -> log().close(sent, undone)).hasMessageContaining("already has its outcome");
        assertThatThrownBy(() -> log().close(deferred, done)).hasMessageContaining("not SEND");
        assertThat(summary(log()).entries()).isEqualTo(4);
    }

    @Test
    void sixteenThreadsKeepOneChain() throws Exception {
        var threads = Executors.newFixedThreadPool(16);
        for (var done :
                threads.invokeAll(Collections.<Callable<Object>>nCopies(160, () -> log().gate(SEND, () -> "done")))) {
            done.get();
        }
        threads.shutdown();

        assertThat(summary(log()))
                .extracting(ChainReader.Summary::entries, ChainReader.Summary::open)
                .containsExactly(320L, 0L);
    }

    /** The format is defined by Python's own JSON, so that is what checks it. */
    @Test
    @Tag("full")
    void pythonWorksOutTheSameHashes() throws Exception {
        String odd = "\u00e9\uD83D\uDEAA\u2028\u007f\"\\/\u0001";
        log().gate(
                        SEND.restingOn(List.of(odd), Map.of("\uFF5E", odd, "\uD83D\uDEAA", "1"))
                                .risking(Usd.parse("12.5"), false),
                        () -> odd);
        String check = """
                import hashlib, json, sys
                previous = "0" * 64
                for line in open(sys.argv[1]):
                    entry = json.loads(line)
                    assert entry["prev_hash"] == previous and line == json.dumps(entry, sort_keys=True) + "\\n"
                    previous = entry.pop("entry_hash")
                    assert previous == hashlib.sha256(json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
                print(previous)""";

        Process python = new ProcessBuilder("python3", "-c", check, log().file().toString())
                .redirectErrorStream(true)
                .start();

        assertThat(python.getInputStream()).hasContent(summary(log()).head());
    }
}
