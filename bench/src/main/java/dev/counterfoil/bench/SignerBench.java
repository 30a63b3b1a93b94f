package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.pay.Coin;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Payments that are checked, held, recorded and signed, beside viem only signing. Runs alternate. */
final class SignerBench {
    private static final String OURS = "Signer: checked, held, recorded, signed";
    private static final String PEER = "viem signing alone, one process";
    private static final String PEER_ON_ALL = "viem signing alone, a process for each core";
    private static final int AGENTS = 20;
    private static final int PAYEES = 100;
    private static final int REQUESTS = 20_000;

    private SignerBench() {}

    static String run(Duration length, int rounds) throws IOException {
        try (Devnet chain = Devnet.start();
                Rig rig = Rig.start(chain.url(), "--signer-port", "0")) {
            chain.blocks().startTicking();
            String signer = rig.serve().credentials().path("signer_url").asText();
            Path requests = requests(rig, chain, signer);
            var results = new Results();
            // Rounds up to 0 warm up, and are not counted.
            for (int round = -7; round <= rounds; round++) {
                if (round == 1) {
                    results.clear();
                }
                long before = signed(rig);
                Wrk run = Wrk.run(signer + "/api/pay/x402", requests, length);
                if (signed(rig) - before < run.requests()) {
                    throw new IllegalStateException("fewer signed payments than answers");
                }
                results.note(OURS, run);
                rig.postgres().sql("vacuum analyze");
                rig.postgres().sql("checkpoint");
                if (round > 0) {
                    results.note(PEER, viem(1, length));
                    results.note(PEER_ON_ALL, viem(Runtime.getRuntime().availableProcessors(), length));
                }
            }
            return results.table(Map.of("To one viem", PEER, "To viem on each core", PEER_ON_ALL));
        }
    }

    private static Path requests(Rig rig, Devnet chain, String signer) throws IOException {
        Client operator = rig.operator();
        operator.putDailyBudget("bench", "1000000");
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < AGENTS; i++) {
            keys.add(operator.post("/api/agents", Map.of("name", "a" + i, "policy_name", "bench"))
                    .json()
                    .path("key")
                    .asText());
            new Client(signer, operator.token())
                    .post("/api/pay/wallets", Map.of("agent", "a" + i))
                    .json();
        }
        List<Address> payees =
                Stream.generate(() -> chain.wallet().address()).limit(PAYEES).toList();
        for (int i = 0; i < PAYEES; i++) {
            var trial =
                    Map.of("agent", "a" + i % AGENTS, "payee", payees.get(i), "amount_usd", "0.01", "dry_run", true);
            rig.serve().process().await("a measured payee", () -> !operator.post("/api/gate/check", trial)
                    .json()
                    .path("decision")
                    .asText()
                    .equals("block"));
        }
        var coin = new Coin(Devnet.CHAIN_ID, "local", "USDC", Devnet.USDC, 6, "USD Coin", "2");
        var random = new Random(1);
        return Files.write(
                rig.folder().resolve("requests"),
                Stream.generate(() -> keys.get(random.nextInt(AGENTS)) + " {\"payment_required\":"
                                + Challenge.toTransfer(
                                                coin,
                                                payees.get(random.nextInt(PAYEES)),
                                                BigInteger.valueOf(1 + random.nextInt(100_000)),
                                                Duration.ofMinutes(5))
                                        .document()
                                + "}")
                        .limit(REQUESTS)
                        .toList());
    }

    private static long signed(Rig rig) {
        return rig.number("select count(*) from ledger.signer_record where kind = 'payment.signed'");
    }

    private static Wrk viem(int processes, Duration length) {
        var command = List.of(
                "node",
                Product.home()
                        .resolve("acceptance/src/test/js/viem-signing.mjs")
                        .toString(),
                "" + length.toSeconds());
        List<Child> peers = Stream.generate(() -> Child.start("viem", Map.of(), command))
                .limit(processes)
                .toList();
        long signatures = 0;
        for (Child peer : peers) {
            if (peer.exitCode() != 0) {
                throw new IllegalStateException("viem failed: " + peer);
            }
            signatures += Long.parseLong(peer.out().strip());
        }
        return new Wrk(signatures, length.toNanos() / 1000, 0, 0, 0, 0);
    }
}
