package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.SIGNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.access.Role;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApprovalsTest extends PayStory {
    static final String WARN_ABOVE_A_CENT = "{'type': 'payment.amount_range', 'max_usd': '0.01', 'on_fail': 'warn'}";

    @BeforeEach
    void warnAboveACent() {
        policy("{'constraints': [%s, %s]}".formatted(BUDGET, WARN_ABOVE_A_CENT));
    }

    @Test
    void aWarnedPaymentNeedsDifferentTokensIsHeldOnceAndIsSignedOnce() {
        Api second = operator(SIGNER).as(world.postgres.token(Role.OPERATOR, operator.id()));
        operator(SIGNER)
                .post("/api/pay/wallets", "{'agent': 'buyer', 'approvals': 2}")
                .ok();
        String id = pending(ask("10000", "600000"));
        assertThat(world.postgres.sql(
                        "select summary from request.alert where operator_id = ? and kind = 'approval'", operator.id()))
                .singleElement()
                .asString()
                .contains("$0.60", id);

        rule(signer, id, true).refused(403, "operator");
        rule(second.as(anotherOperator().token()), id, true).refused(404, "no such");
        rule(second.as(world.postgres.token(Role.OPERATOR, operator.id())), id, true)
                .refused(403, "issued after");
        rule(operator(SIGNER), id, true).ok();
        rule(operator(SIGNER), id, true).ok();
        assertThat(pending(ask("10000", "600000"))).isEqualTo(id);
        assertThat(rule(second, id, true).ok().path("state").asText()).isEqualTo("approved");
        assertThat(budget()).containsExactly("0.00", "0.60");

        assertThat(ask("10000", "600000").ok().path("id").asText()).isEqualTo(id);
        assertThat(budget()).containsExactly("0.00", "0.60");
        rule(second, id, false).refused(409, "it is signed");
        ask("10000", "600000").refused(403, "budget");
    }

    @Test
    void anApprovalCoversOnlyThatPaymentAndThoseWarningsAndTheGateIsAskedAgain() {
        String id = pending(ask("10000", "20000"));
        rule(operator(SIGNER), id, true).ok();
        assertThat(pending(ask("10000", "20001"))).isNotEqualTo(id);

        String late = "{'type': 'payment.execution_date', 'not_after': '2020-01-01T00:00:00Z', 'on_fail': 'warn'}";
        policy("{'constraints': [%s, %s, %s]}".formatted(BUDGET, WARN_ABOVE_A_CENT, late));
        assertThat(pending(ask("10000", "20000"))).isEqualTo(id);
        rule(operator(SIGNER), id, true).ok();
        operator(GATE).post("/api/agents/buyer/pause", "").ok();
        ask("10000", "20000").refused(403, "paused");
    }

    @Test
    void aRefusalStandsAndFreesTheHold() {
        String id = pending(ask("10000", "20000"));
        Child refuse = Product.command(
                Map.of("COUNTERFOIL_URL", signer.url(), "COUNTERFOIL_TOKEN", operator.token()), "pay", "refuse", id);

        assertThat(refuse.exitCode()).as("%s", refuse).isZero();
        assertThat(budget()).containsExactly("0.00", "0.00");
        rule(operator(SIGNER), id, true).refused(409, "declined");
        ask("10000", "20000").refused(403, "an operator refused");
    }

    private String pending(Api.Reply reply) {
        reply.refused(202, "approval");
        assertThat(reply.body()).doesNotContain("header_value");
        return reply.json().path("id").asText();
    }

    private static Api.Reply rule(Api caller, String id, boolean approve) {
        return caller.post("/api/pay/approvals/" + id, "{'approve': " + approve + "}");
    }
}
