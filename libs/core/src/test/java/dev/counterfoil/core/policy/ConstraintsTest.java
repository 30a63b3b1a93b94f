package dev.counterfoil.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstraintsTest {
    private final Scene scene = new Scene();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    'payment.budget', 'max': 5000, 'unit': 'minor', 'currency': 'USD'  | 60        | BLOCK budget_exceeded
                    'payment.budget', 'max': 5000, 'unit': 'minor'                     | 50        | ALLOW
                    'payment.budget', 'max': 19.99, 'unit': 'major'                    | 19.99     | ALLOW
                    'payment.budget', 'max_usd': '19.99', 'on_fail': 'warn'            | 19.990001 | WARN budget_exceeded
                    'payment.amount_range', 'currency': 'USD', 'min': 100, 'max': 250  | 2.50      | ALLOW
                    'payment.amount_range', 'currency': 'USD', 'min': 100, 'max': 250  | 1         | ALLOW
                    'payment.amount_range', 'currency': 'USD', 'min': 100, 'max': 250  | 2.500001  | BLOCK amount_out_of_range
                    'payment.amount_range', 'min_usd': 0.001, 'on_fail': 'log'         | 0.000999  | LOG amount_out_of_range
                    'payment.execution_date', 'not_before': '2027-03-01T12:00:00Z'     | 1         | ALLOW
                    'payment.execution_date', 'not_after': '2027-03-01T12:00:00Z'      | 1         | ALLOW
                    'payment.execution_date', 'not_after': '2027-03-01T13:59:59+02:00' | 1         | BLOCK outside_execution_date
                    'payment.execution_date', 'not_before': '2027-03-02T00:00:00Z'     | 1         | BLOCK outside_execution_date
                    'payment.allowed_payees', 'allowed': []                            | 1         | BLOCK payee_not_allowed
                    'payment.agent_recurrence', 'frequency': 'DAILY'                   | 1         | ALLOW
                    'counterfoil.new_payee', 'max_usd': 1                              | 5         | ALLOW
                    'payment.reference', 'on_fail': 'log'                              | 1         | BLOCK unresolved_constraint
                    'payment.budget', 'max_usd': 5, 'perod': 'P1D'                     | 1         | BLOCK unresolved_constraint
                    """)
    void eachConstraintHoldsAtItsEdge(String constraint, String usd, String expected) {
        assertThat(scene.says(usd, Scene.with("{'type': " + constraint + "}"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    'payment.budget', 'max': 5000, 'currency': 'USD'          | max: this could be dollars or cents
                    'payment.budget', 'max': 1, 'unit': 'major', 'max_usd': 1 | max: give this or max_usd, not both
                    'payment.budget', 'max': 1e999999999, 'unit': 'minor'     | max: an amount must be less than
                    'payment.budget', 'max_usd': 5, 'currency': 'EUR'         | currency: only USD
                    'payment.budget'                                          | max_usd: this field is required
                    'payment.budget', 'max_usd': 5, 'period': '1 day'         | period: expected an ISO 8601 duration
                    'payment.budget', 'max_usd': 5, 'period': 'PT0S'          | period: a period is a whole number
                    'payment.budget', 'max_usd': 5, 'period': 'P2DT-1H'       | period: a period is a whole number
                    'payment.budget', 'max_usd': 5, 'per': 'day'              | per: expected one of agent, connection, operator, payee
                    'payment.budget', 'max_usd': 5, 'cap': 1                  | cap: unknown field
                    'payment.budget', 'max_usd': 5, 'window': null            | window: unknown field
                    'payment.budget', 'max_usd': 5, 'floor_usd': 1            | floor_usd: a payment.* constraint holds at every size
                    'payment.budget', 'max_usd': 5, 'on_fail': 'allow'        | on_fail: expected block, warn or log
                    'payment.amount_range', 'max': 100                        | min and max are AP2's cents
                    'payment.amount_range', 'currency': 'USD', 'max': 100.50  | max: cents are a whole number
                    'payment.amount_range', 'min_usd': 2, 'max_usd': 1        | the minimum is above the maximum
                    'payment.allowed_payees', 'allowed': [{'name': 'shop'}]   | allowed[0]: id: this field is required
                    'payment.agent_recurrence', 'frequency': 'HOURLY'         | frequency: expected one of
                    'payment.agent_recurrence', 'frequency': 'DAILY', 'max_occurrences': '' | max_occurrences: expected a whole number
                    'payment.execution_date'                                  | give not_before, not_after or both
                    'counterfoil.payee_facts', 'refuse': ['rude']             | refuse[0]: expected one of
                    'counterfoil.index_age', 'max_seconds': 1.5               | max_seconds: expected a whole number
                    'counterfoil.complete_history', 'days': 3                 | days: unknown field
                    'payment.allowed_pisps'                                   | type: 'payment.allowed_pisps' is not understood
                    """)
    void whatIsNotUnderstoodCannotBeStored(String constraint, String message) {
        assertThatThrownBy(Scene.document("{'constraints': [{'type': " + constraint + "}]}")::validate)
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining("constraints[0]: " + message);
    }

    @Test
    void aBudgetAddsWhatIsSpentAndHeldAndDoesNotPassWhenThatIsUnknown() {
        Policy policy = Scene.with("{'type': 'payment.budget', 'max_usd': 1, 'period': 'P1D'}");
        scene.usage = new Usage.Known(Usd.parse("0.25"), Usd.parse("0.35"), 2);
        assertThat(scene.says("0.40", policy)).isEqualTo("ALLOW");
        assertThat(scene.pay("0.60", policy).reasons().get(0).detail())
                .isEqualTo(
                        "$0.60 is more than the $0.40 left of a $1.00 budget: $0.25 spent in the last day and $0.35 held");
        scene.usage = new Usage.Unknown("a gap");
        assertThat(scene.says("0", policy)).isEqualTo("BLOCK budget_not_measured");
    }

    @Test
    void aBudgetKeepsTheScreeningOnUnlessItsPolicyExtendsNone() {
        scene.frozen = true;
        String budget = "'constraints': [{'type': 'payment.budget', 'max_usd': 5}]";
        assertThat(scene.says("1", Scene.policy("{" + budget + "}"))).isEqualTo("BLOCK frozen");
        assertThat(scene.says("1", Scene.policy("{" + budget + ", 'extends': 'none'}")))
                .isEqualTo("ALLOW");
    }

    @Test
    void anAllowedPayeeIsMatchedInAnyCaseAndOnItsOwnChain() {
        String list = "{'type': 'payment.allowed_payees', 'allowed': [{'id': 'ID', 'name': 'shop'}]}";
        assertThat(scene.says("1", Scene.with(list.replace("ID", Scene.PAYEE.checksummed()))))
                .isEqualTo("ALLOW");
        assertThat(scene.says("1", Scene.with(list.replace("ID", "eip155:8453:" + Scene.PAYEE))))
                .isEqualTo("ALLOW");
        assertThat(scene.says("1", Scene.with(list.replace("ID", "eip155:1:" + Scene.PAYEE))))
                .isEqualTo("BLOCK payee_not_allowed");
    }

    @Test
    void aNewPayeeIsCappedOnlyUntilItIsPaid() {
        scene.neverPaid = true;
        Policy policy = Scene.with("{'type': 'counterfoil.new_payee', 'max_usd': 1}");
        assertThat(scene.says("1", policy)).isEqualTo("ALLOW");
        assertThat(scene.says("1.01", policy)).isEqualTo("BLOCK new_payee");
    }

    @ParameterizedTest
    @CsvSource({"PT90M, PT1H30M", "p1d, P1D", "P1W, P7D", "P1M, P31D", "P1Y, P366D", "P1DT12H, PT36H"})
    void aPeriodIsNeverShorterThanItsCalendarSpan(String written, String meant) {
        assertThat(Periods.format(Periods.parse(written))).isEqualTo(meant);
    }

    @Test
    void replayedSpendEqualsAddingUpTheWindowAfresh() {
        record Paid(Address payee, long micros, Instant at) {}
        Policy policy = Scene.with("""
                {'type': 'payment.budget', 'max_usd': 1, 'period': 'PT1M'},
                {'type': 'payment.budget', 'max_usd': 1, 'period': 'PT5M', 'per': 'payee'},
                {'type': 'payment.budget', 'max_usd': 1}""");
        var spend = new ReplayedSpend(policy);
        var random = new Random(5);
        List<Paid> past = new ArrayList<>();
        Instant now = Scene.NOW;
        for (int i = 0; i < 500; i++) {
            now = now.plusSeconds(10L * random.nextInt(4));
            var next = new Paid(random.nextBoolean() ? Scene.PAYEE : Address.ZERO, random.nextInt(1000), now);
            for (Window window : policy.windows()) {
                List<Paid> inside = past.stream()
                        .filter(paid ->
                                window.per() != Window.Per.PAYEE || paid.payee().equals(next.payee()))
                        .filter(paid -> window.period() == null
                                || Duration.between(paid.at(), next.at()).compareTo(window.period()) < 0)
                        .toList();
                assertThat(spend.usage(window, next.payee(), now))
                        .isEqualTo(new Usage.Known(
                                new Usd(inside.stream().mapToLong(Paid::micros).sum()), Usd.ZERO, inside.size()));
            }
            spend.add(next.payee(), new Usd(next.micros()), now);
            past.add(next);
        }
    }
}
