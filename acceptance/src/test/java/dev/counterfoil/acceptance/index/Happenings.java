package dev.counterfoil.acceptance.index;

import static dev.counterfoil.devnet.Devnet.usd;

import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded events of every kind that the index stores, on a chain that can be taken back. */
final class Happenings {
    private final Devnet chain;
    private final Random random;
    private final List<Wallet> wallets;
    private final List<Wallet> clients;
    private List<Registration> agents = new ArrayList<>();

    Happenings(Devnet chain, Random random) {
        this.chain = chain;
        this.random = random;
        this.wallets = Stream.generate(chain::wallet).limit(8).toList();
        this.clients = Stream.generate(chain::wallet).limit(3).toList();
        wallets.forEach(wallet -> chain.mint(wallet, usd("10000")));
        agents.add(chain.register(wallets.get(0), "First"));
    }

    Wallet enrolled() {
        return wallets.get(1);
    }

    void happen(int times) {
        for (int i = 0; i < times; i++) {
            Registration agent = any(agents);
            switch (random.nextInt(11)) {
                case 0 -> agents.add(chain.register(any(wallets), "Agent " + random.nextInt(1000)));
                case 1 -> agent.setUri(Registration.uriNaming("Renamed " + random.nextInt(1000)));
                case 2 -> agent.setWallet(any(wallets));
                case 3 -> agent.ratedBy(any(clients), random.nextInt(100), "quality");
                case 4 ->
                    agent.ratedBy(any(clients), -1, "late", Document.inline(Map.of("note", i)))
                            .revoke();
                case 5 -> agent.ratedBy(any(clients), 5, "", Document.NONE).answeredBy(any(wallets), Document.NONE);
                case 6 -> agent.validatedBy(any(clients), random.nextInt(101));
                case 7 -> any(wallets).approves(any(clients).address(), usd("5"));
                case 8 -> any(wallets).paysByAuthorization(any(clients).address(), usd("0.01"));
                case 9 -> chain.register(any(wallets), "Passed on").transferTo(any(wallets));
                default -> any(wallets).pays(any(wallets), usd("1"));
            }
        }
    }

    /** Lets {@code depth} blocks be seen, and then replaces them with a longer run of others. */
    void reorg(int depth, Runnable whileItStands) {
        var fork = chain.blocks().snapshot();
        long tip = chain.blocks().head() + depth;
        List<Registration> surviving = new ArrayList<>(agents);
        fillTo(tip);
        whileItStands.run();
        chain.blocks().revert(fork);
        agents = surviving;
        fillTo(tip + 1);
    }

    private void fillTo(long block) {
        happen((int) Math.min(6, (block - chain.blocks().head()) / 2));
        if (chain.blocks().head() < block) {
            chain.blocks().mine((int) (block - chain.blocks().head()));
        }
    }

    private <T> T any(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
