package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.value.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Whom notifications have named. They only bring a look forward: the sweep finds whatever is lost here. */
final class Hints {
    private static final int MOST = 10_000;

    private final Set<Address> wallets = new HashSet<>();
    private final Set<String> agents = new HashSet<>();
    private boolean everyone;

    synchronized void wallet(Address wallet) {
        note(wallets, wallet);
    }

    synchronized void agent(String key) {
        note(agents, key);
    }

    synchronized void everyone() {
        everyone = true;
    }

    synchronized List<Address> takeWallets() {
        return take(wallets);
    }

    synchronized List<String> takeAgents() {
        return take(agents);
    }

    synchronized boolean takeEveryone() {
        boolean was = everyone;
        everyone = false;
        return was;
    }

    private <T> void note(Set<T> named, T one) {
        if (named.size() < MOST) {
            named.add(one);
        } else {
            everyone = true;
        }
    }

    private static <T> List<T> take(Set<T> named) {
        List<T> taken = List.copyOf(named);
        named.clear();
        return taken;
    }
}
