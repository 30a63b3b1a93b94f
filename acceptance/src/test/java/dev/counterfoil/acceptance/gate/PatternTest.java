package dev.counterfoil.acceptance.gate;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import org.junit.jupiter.api.Test;

class PatternTest extends GateStory {
    private static final String AT_MAJOR =
            "{'type': 'counterfoil.out_of_character', 'level': 'major', 'allow_unscored': true}";

    private Buyer withHabits(String constraints) {
        var buyer = new Buyer("buyer", constraints);
        JsonNode young = buyer.asks(seller, "0.50");
        assertThat(young.at("/pattern/level").asText()).isEqualTo("unscored");
        assertThat(said(young)).doesNotContain("pattern", "out_of_character");
        for (int i = 0; i < 8; i++) {
            buyer.wallet.pays(seller, usd("2"));
        }
        eventually(() -> assertThat(buyer.asks(seller, "2").at("/pattern/level").asText())
                .isEqualTo("none"));
        return buyer;
    }

    @Test
    void recommendedWarnsOfAMajorPatternAndTheRecordReadsBackTheSame() {
        JsonNode answer = withHabits("").asks(chain.wallet().address(), "900");
        assertThat(said(answer)).startsWith("warn new_payee_size out_of_character");
        assertThat(answer.at("/pattern/reasons").findValuesAsText("code"))
                .containsExactly("large_amount", "new_payee_new_size", "new_plain_key");
        assertThat(answer.at("/pattern/not_measured").toString()).contains("balance_share", "day_total");
        assertThat(operator.get("/api/gate/checks/" + answer.path("id").asText())
                        .ok())
                .isEqualTo(answer);
    }

    @Test
    void thePatternIsTheScoreThatThePaymentGetsWhenItIsReplayed() {
        Buyer buyer = withHabits(AT_MAJOR);
        Address thief = chain.wallet().address();
        buyer.wallet.pays(thief, usd("0.01"));
        eventually(
                () -> assertThat(buyer.asks(thief, "100").at("/pattern/reasons").findValuesAsText("code"))
                        .contains("probe_then_large"));
        buyer.wallet.approvesUnlimited(chain.wallet().address());
        eventually(
                () -> assertThat(buyer.asks(thief, "100").at("/pattern/reasons").findValuesAsText("code"))
                        .contains("recent_approval"));

        JsonNode asked = buyer.asks(thief, "100");
        assertThat(said(asked)).isEqualTo("block out_of_character");
        String hash = buyer.wallet.pays(thief, usd("100")).hash().hex();
        eventually(() -> {
            JsonNode flagged = operator.post("/api/gate/policies/buyer/backtest", "{'agent': 'buyer'}")
                    .ok()
                    .path("flagged");
            assertThat(flagged.findValuesAsText("tx_hash")).containsExactly(hash);
            assertThat(timeless(flagged.at("/0/reasons/0/detail")))
                    .contains("scores " + asked.at("/pattern/score").decimalValue())
                    .isEqualTo(timeless(asked.at("/reasons/0/detail")));
        });
    }

    /** The payment lands a moment after it was asked about. */
    private static String timeless(JsonNode detail) {
        return detail.asText().replaceAll("\\d+ s before", "just before");
    }
}
