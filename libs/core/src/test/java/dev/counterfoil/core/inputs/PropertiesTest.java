package dev.counterfoil.core.inputs;

import static dev.counterfoil.core.inputs.Bundles.HEADER;
import static dev.counterfoil.core.inputs.Bundles.NOW;
import static dev.counterfoil.core.inputs.Bundles.band;
import static dev.counterfoil.core.inputs.Bundles.judge;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PropertiesTest {
    private static final int TRIALS = 500;

    private final Random random = new Random(6);

    /** Few sources, ages and values, so that ties, repeats and edges are common. */
    private List<String> rows() {
        List<String> rows = new ArrayList<>();
        for (int signal = random.nextInt(2); signal >= 0; signal--) {
            for (int count = random.nextInt(12); count >= 0; count--) {
                rows.add(row(signal, random.nextInt(5) * 20));
            }
        }
        return rows;
    }

    private String row(int signal, int age) {
        return "s" + signal + ",source" + random.nextInt(6) + "," + (98 + random.nextInt(5)) + "," + age + ",60,1,2";
    }

    private static Result of(List<String> rows) {
        return judge(HEADER + String.join("\n", rows));
    }

    /** All that a result says but for the order of things, and the rows of these statuses. */
    private static List<String> meaning(Result result, Status... ignored) {
        List<String> said = new ArrayList<>(List.of(result.decision() + " " + result.freshUntil()));
        for (Result.SignalResult signal : result.signals()) {
            said.add(signal.signal() + " " + band(signal) + " " + signal.accepted() + " " + signal.passes());
            signal.observations().stream()
                    .filter(fate -> !List.of(ignored).contains(fate.status()))
                    .forEach(fate -> said.add(signal.signal() + " " + fate));
        }
        return said.stream().sorted().toList();
    }

    @Test
    void theTrialsReachBothDecisionsAndEveryStatusThatNeedsNoRules() {
        List<Result> results = Stream.generate(() -> of(rows())).limit(TRIALS).toList();

        assertThat(results.stream()
                        .filter(result -> result.freshUntil() != null)
                        .count())
                .isBetween(100L, 400L);
        assertThat(results)
                .flatMap(Result::signals)
                .flatMap(Result.SignalResult::observations)
                .map(Result.Fate::status)
                .contains(Status.ACCEPTED, Status.DEVIANT, Status.STALE, Status.SUPERSEDED, Status.CONFLICTING);
    }

    @Test
    void rowOrderNeverMatters() {
        for (int trial = 0; trial < TRIALS; trial++) {
            List<String> rows = rows();
            List<String> before = meaning(of(rows));
            Collections.shuffle(rows, random);
            assertThat(meaning(of(rows))).as("%s", rows).isEqualTo(before);
        }
    }

    @Test
    void repeatingARowNeverHelps() {
        for (int trial = 0; trial < TRIALS; trial++) {
            List<String> rows = rows();
            Status[] voteless = {Status.STALE, Status.SUPERSEDED, Status.CONFLICTING};
            List<String> before = meaning(of(rows), voteless);
            rows.addAll(
                    random.nextInt(rows.size()),
                    Collections.nCopies(1 + random.nextInt(5), rows.get(random.nextInt(rows.size()))));
            assertThat(meaning(of(rows), voteless)).as("%s", rows).isEqualTo(before);
        }
    }

    @Test
    void aStaleRowChangesNothing() {
        for (int trial = 0; trial < TRIALS; trial++) {
            List<String> rows = rows();
            List<String> before = meaning(of(rows), Status.STALE);
            rows.add(random.nextInt(rows.size()), row(0, 61 + random.nextInt(100)));
            assertThat(meaning(of(rows), Status.STALE)).as("%s", rows).isEqualTo(before);
        }
    }

    @Test
    void noLimitsInRowsTurnABlockUnderRulesIntoAnAllow() {
        InputRules rules = Bundles.rules(
                "{'signals': [{'signal': 's0', 'max_age_seconds': 60, 'tolerance_pct': 0.5, 'quorum': 2}]}");
        int compared = 0;
        for (int trial = 0; trial < 10 * TRIALS; trial++) {
            String rows = HEADER
                    + String.join(
                            "\n",
                            rows().stream().filter(row -> row.startsWith("s0")).toList());
            if (judge(rows.replace(",60,1,2", ",,,"), rules).decision() == Result.Decision.ALLOW) {
                continue;
            }
            String limited = rows.replace(
                    ",60,1,2", "," + random.nextInt(5) * 20 + "," + random.nextInt(4) + "," + (1 + random.nextInt(3)));
            try {
                assertThat(judge(limited, rules).decision()).as(limited).isEqualTo(Result.Decision.BLOCK);
                compared++;
            } catch (InvalidInput refused) {
                assertThat(refused).hasMessageContaining("the rules give 60");
            }
        }
        assertThat(compared).isGreaterThan(100);
    }

    @Test
    void theRowsThatAreRecordedGiveTheSameResultAgain() {
        for (int trial = 0; trial < TRIALS; trial++) {
            List<String> rows = rows();
            Collections.shuffle(rows, random);
            var bundle = Bundle.read((HEADER + String.join("\n", rows)).getBytes(UTF_8), NOW, Bounds.OFFLINE);
            assertThat(judge(new String(Json.write(bundle.rows()), UTF_8))).isEqualTo(of(rows));
        }
    }

    @Test
    void aNumberIsWrittenAsTheJdkWritesItWithoutTrailingZeros() {
        for (int trial = 0; trial < 40 * TRIALS; trial++) {
            var number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(24) - 2);
            assertThat(Decimals.plain(number))
                    .isEqualTo(number.stripTrailingZeros().toPlainString());
        }
    }

    @Test
    void theMedianIsThatOfTheSortedValuesWhateverTheirOrder() {
        for (int trial = 0; trial < TRIALS; trial++) {
            int size = 1 + random.nextInt(600);
            int spread = trial % 2 == 0 ? 5 : 100_000;
            boolean organPipe = trial % 5 == 0;
            var values = new BigDecimal[size];
            Arrays.setAll(
                    values,
                    i -> organPipe
                            ? BigDecimal.valueOf(Math.min(i, size - i))
                            : BigDecimal.valueOf(random.nextInt(spread), random.nextInt(3)));
            List<BigDecimal> sorted = Stream.of(values).sorted().toList();

            assertThat(Decimals.median(values).multiply(BigDecimal.valueOf(2)))
                    .isEqualByComparingTo(sorted.get((size - 1) / 2).add(sorted.get(size / 2)));
        }
    }
}
