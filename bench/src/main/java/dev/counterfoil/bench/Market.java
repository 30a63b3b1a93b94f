package dev.counterfoil.bench;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Poisoner;
import dev.counterfoil.devnet.Wallet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Agents and payees with a past made of real transactions, and the checks that they go on to ask for. Seeded. */
final class Market {
    /** How many of each. */
    record Size(int agents, int payees, int requests) {}

    /** An agent, with what it has paid each of its regular payees. */
    record Agent(String name, Wallet wallet, List<Address> regulars, Map<Address, Usd> paid, Address lookAlike) {}

    /** The body of a check, the same for the Gate and for its peer. */
    record Request(String agent, Address payee, Usd amountUsd) {}

    final List<Agent> agents = new ArrayList<>();
    final List<Address> payees = new ArrayList<>();
    final List<Request> requests = new ArrayList<>();

    private final Random random = new Random(402);

    /** One payee in ten is a look-alike. Every other has been paid once, and a few of those have turned bad since. */
    Market(Devnet chain, Size size) {
        Address thief = chain.wallet("thief").address();
        for (int a = 0; a < size.agents(); a++) {
            Wallet wallet = chain.wallet("agent-" + a);
            chain.mint(wallet, Usd.parse("1000"));
            List<Address> regulars = new ArrayList<>();
            Map<Address, Usd> paid = new HashMap<>();
            while (regulars.size() < size.payees() / size.agents() - 1) {
                Wallet payee = chain.wallet("payee-" + a + "-" + regulars.size());
                Usd amount = amount(0.01, 5);
                wallet.pays(payee, amount);
                regulars.add(payee.address());
                paid.put(payee.address(), amount);
                spoil(chain, payee, thief);
            }
            var agent = new Agent("agent-" + a, wallet, regulars, paid, Poisoner.lookAlikeOf(regulars.get(0)));
            agents.add(agent);
            payees.addAll(regulars);
            payees.add(agent.lookAlike());
        }
        while (requests.size() < size.requests()) {
            Agent agent = pick(agents);
            int kind = random.nextInt(100);
            Address payee = kind < 80 ? pick(agent.regulars()) : kind < 99 ? pick(payees) : agent.lookAlike();
            requests.add(new Request(agent.name(), payee, amount(0.001, 60)));
        }
    }

    private void spoil(Devnet chain, Wallet payee, Address thief) {
        int fate = random.nextInt(200);
        if (fate == 0) {
            chain.freeze(payee.address());
        } else if (fate == 1) {
            payee.isSweptTo(thief);
        } else if (fate == 2) {
            for (int i = 0; i < 4; i++) {
                chain.mint(payee, Usd.parse("100"));
                payee.pays(thief, Usd.parse("100"));
            }
        }
    }

    private <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }

    /** Log-uniform, so that most payments are small. */
    private Usd amount(double least, double most) {
        return new Usd(Math.round(1e6 * least * Math.pow(most / least, random.nextDouble())));
    }
}
