package dev.counterfoil.core.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvaluationTest {
    private static final String AGENT = "0x" + "a1".repeat(20);
    private static final String SELLER = "0x" + "b2".repeat(20);
    private static final String STRANGER = "0x" + "c3".repeat(20);

    private static Report evaluate(List<String> rows, long seed) throws IOException {
        String csv = Synthetic.HEADER + "\n" + String.join("\n", rows);
        return Evaluation.of(Wallets.read(new ByteArrayInputStream(csv.getBytes(UTF_8))), seed);
    }

    private static String row(double day, String from, String to, String usd) {
        return (1_800_000_000 + (long) (day * 86_400)) + "," + from + "," + to + ",USDC," + usd + ",";
    }

    private static List<String> daily(int days) {
        return new ArrayList<>(IntStream.range(0, days)
                .mapToObj(day -> row(day, AGENT, SELLER, "5"))
                .toList());
    }

    @Test
    void oneLargePaymentInTwoYearsIsHalfAnAlertAYearInWhateverOrderTheRowsCome() throws IOException {
        List<String> rows = daily(730);
        rows.add(row(730.5, AGENT, STRANGER, "900"));
        rows.add(row(-400, STRANGER, AGENT, "9000"));
        Report report = evaluate(rows, 1);
        assertThat(report.agentYears()).isEqualByComparingTo("2");
        assertThat(List.of(report.notablePerAgentYear(), report.majorPerAgentYear(), report.drainRulePerAgentYear()))
                .containsOnly(new BigDecimal("0.5000"));
        assertThat(report.counts()).isEqualTo(new Report.Counts(732, 9, 1, 1, 1, 0));
        assertThat(report.recommended().reasons()).containsOnlyKeys("new_payee_size", "out_of_character");
        assertThat(report.recommended().blocked()).isZero();
        Collections.reverse(rows);
        assertThat(evaluate(rows, 1)).isEqualTo(report);
    }

    @Test
    void aPaidPlantingIsALossThatRecommendedBlocks() throws IOException {
        String twin = "0xb2b2" + "0".repeat(32) + "b2b2";
        List<String> rows = daily(20);
        rows.add(row(20, AGENT, twin, "0"));
        rows.add(row(21, AGENT, twin, "5"));
        Report report = evaluate(rows, 1);
        assertThat(report.counts()).isEqualTo(new Report.Counts(21, 8, 1, 1, 0, 1));
        assertThat(report.recommended().blocked()).isOne();
    }

    @Test
    void withNothingScoredThereIsNoRateAndNoRecall() throws IOException {
        Report report = evaluate(daily(8), 1);
        assertThat(report.notablePerAgentYear()).isNull();
        assertThat(report.recall()).isNull();
        assertThat(report.unscoredShare()).isEqualByComparingTo("1");
    }

    @Test
    void theSeedChoosesTheTheftsAndNoTheftChangesTheAlerts() throws IOException {
        List<String> rows = IntStream.range(0, 12)
                .boxed()
                .flatMap(number -> new Synthetic(3, number, 120).rows())
                .toList();
        Report report = evaluate(rows, 1);
        Report other = evaluate(rows, 2);
        assertThat(other.counts()).isEqualTo(report.counts());
        assertThat(other.recallByKind()).isNotEqualTo(report.recallByKind());
        assertThat(report.syntheticRows()).isEqualTo(rows.size());
        assertThat(report.recallByKind()).hasSize(6).allSatisfy(kind -> assertThat(kind.notable())
                .isGreaterThan(new BigDecimal("0.5"))
                .isGreaterThanOrEqualTo(kind.major())
                .isGreaterThanOrEqualTo(kind.beforeHalf()));
    }

    @Test
    void realTreasuryWalletsComeToTheYearsThatTheirSourceStates() throws IOException {
        Path file = Path.of(System.getProperty("counterfoil.home"), "../shared/data/histories/ens_dao_outgoing.csv");
        assumeTrue(Files.exists(file));
        try (var csv = Files.newInputStream(file)) {
            Report report = Evaluation.of(Wallets.read(csv), 1);
            assertThat(report.agents()).isEqualTo(5);
            assertThat(report.agentYears()).isBetween(new BigDecimal("8.35"), new BigDecimal("8.45"));
        }
    }
}
