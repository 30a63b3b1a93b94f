package dev.counterfoil.chain;

import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.value.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a chain before asking its node.
 *
 * @param name in x402's spelling
 * @param registries null on a chain without ERC-8004
 * @param finalityDepth a block this far below the head is taken as final
 * @param minesOnDemand an old head is then no sign of staleness, and block numbers say nothing about time
 */
public record ChainProfile(
        long id,
        String name,
        boolean testnet,
        List<Token> tokens,
        @Nullable Registries registries,
        int finalityDepth,
        Duration blockTime,
        boolean minesOnDemand) {
    public static final Address PERMIT2 = Lead.PERMIT2;
    public static final Address MULTICALL3 = Address.parse("0xcA11bde05977b3631167028862bE2a173976CA11");

    public ChainProfile {
        tokens = List.copyOf(tokens);
    }

    /** The ERC-8004 registries, and the block before which they have no logs. */
    public record Registries(Address identity, Address reputation, Address validation, long firstBlock) {
        public static Registries mainnet(long firstBlock) {
            return new Registries(
                    Address.parse("0x8004A169FB4a3325136EB29fA0ceB6D2e539a432"),
                    Address.parse("0x8004BAa17C55a88189AE136b182e5fdA19dE9b63"),
                    Address.parse("0x8004Cc8439f36fd5F9F049D9fF86523Df6dAAB58"),
                    firstBlock);
        }

        public static Registries testnet(long firstBlock) {
            return new Registries(
                    Address.parse("0x8004A818BFB912233c491871b3d84c89A494BD9e"),
                    Address.parse("0x8004B663056A597Dffe9eCcC1965A193B7388713"),
                    Address.parse("0x8004Cb1BF31DAf7788923b405b754f57acEB4272"),
                    firstBlock);
        }
    }

    /** Such as {@code eip155:8453}. */
    public String caip2() {
        return "eip155:" + id;
    }

    public Optional<Token> token(Address address) {
        for (Token token : tokens) {
            if (token.address().equals(address)) {
                return Optional.of(token);
            }
        }
        return Optional.empty();
    }
}
