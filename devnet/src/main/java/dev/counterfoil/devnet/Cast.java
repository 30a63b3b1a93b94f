package dev.counterfoil.devnet;

import dev.counterfoil.core.value.Address;

/** Who is who in the demo story. As JSON, these are the chain's fields of {@code demo.json}. */
public record Cast(Addresses contracts, Address usdcMinter, Agents agents, Payees payees) {
    public record Addresses(Address identity, Address reputation, Address validation, Address usdc, Address permit2) {}

    public record Agent(long id, Address wallet) {}

    public record Agents(Agent steady, Agent drained, Agent exposed) {}

    /** As the agent {@code steady} sees them. It has paid only {@code known}. */
    public record Payees(
            Address known,
            Address fresh,
            Address frozen,
            Address sweeper,
            Address forwarder,
            Address swapper,
            Address claim,
            Address lookAlike) {}
}
