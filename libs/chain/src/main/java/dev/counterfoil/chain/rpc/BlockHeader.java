package dev.counterfoil.chain.rpc;

import dev.counterfoil.core.value.Bytes32;
import java.time.Instant;

/** A block's place in the chain and in time. */
public record BlockHeader(long number, Bytes32 hash, Bytes32 parentHash, Instant time) {}
