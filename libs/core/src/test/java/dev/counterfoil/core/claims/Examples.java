package dev.counterfoil.core.claims;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.claims.Content.Source;
import dev.counterfoil.core.claims.Execution.Ran;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One feedback by RATER on agent 7 of chain 8453. Documents are written with ' for " and names for addresses. */
final class Examples {
    static final Address RATER = address("a");
    static final Address SELLER = address("b");
    static final Address OTHER = address("c");
    static final Address USDC = address("d");
    static final Address REGISTRY = address("e");
    static final Bytes32 TX = Bytes32.parse("0x" + "12".repeat(32));
    static final Bytes32 ZERO = Bytes32.of(new byte[32]);
    static final String PROOF =
            "'proofOfPayment':{'fromAddress':'RATER','toAddress':'SELLER','chainId':'8453','txHash':'TX'}";

    private Examples() {}

    static byte[] bytes(String document) {
        return document.replace('\'', '"')
                .replace("RATER", RATER.hex())
                .replace("SELLER", SELLER.hex())
                .replace("OTHER", OTHER.hex())
                .replace("USDC", USDC.hex())
                .replace("REGISTRY", REGISTRY.hex())
                .replace("TX", TX.hex())
                .getBytes(UTF_8);
    }

    static Bytes32 keccak(byte[] bytes) {
        return Bytes32.of(Hashes.keccak256(bytes));
    }

    static Reading read(byte[] bytes, Source source, Bytes32 hash) {
        return Ladder.read(
                new Rating(8453, REGISTRY, BigInteger.valueOf(7), RATER, hash), new Content(bytes, source, Map.of()));
    }

    static Verdict verdict(Reading reading) {
        return reading instanceof OpenClaim open
                ? open.ends(Code.NODE_FAILED, "No node was asked.")
                : ((Reading.Judged) reading).verdict();
    }

    static Verdict inline(String document) {
        return verdict(read(bytes(document), Source.INLINE, ZERO));
    }

    static OpenClaim open(String document) {
        return (OpenClaim) read(bytes(document), Source.INLINE, ZERO);
    }

    static Movement usdc(Address from, Address to, long units) {
        return new Movement(from, to, USDC, "USDC", 6, BigInteger.valueOf(units), 0L);
    }

    static Execution sent(Movement... movements) {
        return new Execution(true, RATER, Ran.NOTHING_HIDDEN, List.of(movements));
    }

    static Verdict judge(OpenClaim open, Execution execution) {
        return open.transferIn(execution)
                .map(transfer -> open.paid(new Payment(
                        1,
                        Instant.EPOCH,
                        transfer,
                        Instant.EPOCH,
                        open.raterPaid(execution, transfer),
                        true,
                        false,
                        true,
                        true)))
                .orElseGet(() -> open.unpaid(execution));
    }

    private static Address address(String digit) {
        return new Address("0x" + digit.repeat(40));
    }
}
