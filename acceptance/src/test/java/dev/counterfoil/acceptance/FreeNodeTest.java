package dev.counterfoil.acceptance;

import static dev.counterfoil.acceptance.Answers.decision;
import static dev.counterfoil.acceptance.Answers.eventually;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreeNodeTest {
    @Test
    void behindAFreeNodesLimitsChecksAnswerDuringBackfillAndNoGoodPaymentIsBlocked(@TempDir Path data)
            throws IOException {
        try (var chain = Devnet.startAgo(Duration.ofDays(20));
                var node = RpcFront.before(chain.url()).requestsPerSecond(5).blocksPerGetLogs(500)) {
            Wallet buyer = chain.wallet();
            Wallet seller = chain.wallet();
            chain.mint(buyer, usd("100"));
            buyer.pays(seller, usd("1"));
            for (int day = 0; day < 19; day++) {
                chain.blocks().mine(400);
                chain.blocks().advance(Duration.ofDays(1));
            }
            chain.blocks().catchUp();
            chain.blocks().startTicking();

            try (var serve = Serve.start(data, node.url().toString())) {
                Client operator = serve.operator();
                operator.putDailyBudget("daily", "50");
                operator.enrol("shopper", buyer.address(), "daily");

                var answers = new ArrayList<JsonNode>();
                eventually().pollInterval(Duration.ofSeconds(1)).until(() -> {
                    answers.add(
                            operator.check("shopper", seller.address(), "0.05").json());
                    // Measuring a cold payee goes ahead of the backfill, so an endless stream of them would starve it.
                    if (answers.size() < 16) {
                        answers.add(operator.check("shopper", chain.wallet().address(), "0.05")
                                .json());
                    }
                    return backfilled(answers.get(answers.size() - 1));
                });

                assertThat(answers).filteredOn(answer -> !backfilled(answer)).hasSizeGreaterThan(2);
                assertThat(answers)
                        .filteredOn(answer -> decision(answer).equals("block"))
                        .isEmpty();
                JsonNode informed =
                        operator.check("shopper", seller.address(), "0.05").json();
                assertThat(informed.at("/facts/familiarity/value/never_paid")).hasToString("false");
                assertThat(node.refusals()).isPositive();
                assertThat(serve.process().err()).containsPattern("[Bb]ackfill.*%");
            }
        }
    }

    private static boolean backfilled(JsonNode answer) {
        return answer.requiredAt("/index/history/complete").asBoolean();
    }
}
