package dev.counterfoil.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Predicate;

/** How long after its block a payment or a freeze shows in an answer, and how long a cold payee's first check takes. */
final class FreshnessBench {
    private final Rig rig;

    private FreshnessBench(Rig rig) {
        this.rig = rig;
    }

    static String run(int trials) throws IOException {
        var table = new StringBuilder("| Node | Wait | Median | Longest |\n|---|---|--:|--:|\n");
        try (Devnet chain = Devnet.start();
                RpcFront node = RpcFront.before(chain.url());
                Rig rig = Rig.start(node.url())) {
            chain.blocks().startTicking();
            Wallet wallet = chain.wallet();
            chain.mint(wallet, Usd.parse("1000"));
            rig.operator().enrol("buyer", wallet.address(), "recommended");
            var bench = new FreshnessBench(rig);
            bench.millisUntil(wallet.address(), answer -> answer.at("/index/history/complete")
                    .asBoolean());
            table.append(bench.rows("Unlimited", chain, wallet, trials));
            node.requestsPerSecond(5).blocksPerGetLogs(500);
            table.append(bench.rows("5 requests a second", chain, wallet, trials));
        }
        return table.toString();
    }

    private String rows(String node, Devnet chain, Wallet wallet, int trials) {
        long[] cold = new long[trials];
        long[] payment = new long[trials];
        long[] freeze = new long[trials];
        for (int i = 0; i < trials; i++) {
            Address payee = chain.wallet().address();
            cold[i] = millisUntil(
                    payee, answer -> !answer.path("decision").asText().equals("block"));
            wallet.pays(payee, Usd.parse("1"));
            payment[i] = millisUntil(payee, answer -> answer.at("/facts/familiarity/value/paid_usd")
                    .asText()
                    .equals("1.00"));
            chain.freeze(payee);
            freeze[i] = millisUntil(
                    payee, answer -> answer.at("/facts/freeze/value/frozen").asBoolean());
        }
        return row(node, "First check of a cold payee", cold)
                + row(node, "A payment shows", payment)
                + row(node, "A freeze shows", freeze);
    }

    /** The chain mines a transaction as it is sent, so the time since the last one returned is the time since its block. */
    private long millisUntil(Address payee, Predicate<JsonNode> shown) {
        long start = System.nanoTime();
        rig.serve()
                .process()
                .await(
                        "the answer to change",
                        () -> shown.test(
                                rig.operator().check("buyer", payee, "1").json()));
        return (System.nanoTime() - start) / 1_000_000;
    }

    private static String row(String node, String wait, long[] millis) {
        Arrays.sort(millis);
        return "| %s | %s | %,d ms | %,d ms |\n"
                .formatted(node, wait, millis[millis.length / 2], millis[millis.length - 1]);
    }
}
