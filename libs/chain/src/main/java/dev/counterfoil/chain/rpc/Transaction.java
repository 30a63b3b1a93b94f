package dev.counterfoil.chain.rpc;

import java.math.BigInteger;

/** What a transaction carried, which its {@link Receipt} does not show. */
public record Transaction(BigInteger wei, boolean hasInput) {}
