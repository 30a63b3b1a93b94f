package dev.counterfoil.chain;

import dev.counterfoil.core.value.Bytes32;
import java.util.List;
import java.util.stream.Stream;

/** How a token's issuer freezes an address: the view that tells, and the events that announce it. */
public enum FreezeStyle {
    NONE("", "", ""),
    CIRCLE("isBlacklisted", "Blacklisted", "UnBlacklisted"),
    TETHER("isBlackListed", "AddedBlackList", "RemovedBlackList"),
    USDT0("isBlocked", "BlockPlaced", "BlockReleased"),
    /** Paxos renamed its events in an upgrade; logs under both names exist. */
    PAXOS("isFrozen", "FreezeAddress AddressFrozen", "UnfreezeAddress AddressUnfrozen");

    private final String view;
    private final String freezes;
    private final String releases;

    FreezeStyle(String view, String freezes, String releases) {
        this.view = view;
        this.freezes = freezes;
        this.releases = releases;
    }

    /** Of the view, which takes an address and returns a boolean. */
    public byte[] selector() {
        return Abi.selector(view + "(address)");
    }

    public List<Bytes32> freezeTopics() {
        return topics(freezes);
    }

    public List<Bytes32> releaseTopics() {
        return topics(releases);
    }

    private static List<Bytes32> topics(String events) {
        return Stream.of(events.split(" "))
                .filter(event -> !event.isEmpty())
                .map(event -> Abi.hash(event + "(address)"))
                .toList();
    }
}
