package dev.counterfoil.core.blast;

import dev.counterfoil.core.value.Address;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** An allowance that a wallet may have given. Only the chain's state says whether it is open. */
public record Lead(Address token, Address spender, Via via) {
    public static final Address PERMIT2 = Address.parse("0x000000000022D473030F116dDEE9F6B43aC78BA3");

    static final Comparator<Lead> ORDER =
            Comparator.comparing(Lead::token).thenComparing(Lead::via).thenComparing(Lead::spender);

    private static final int PACKED_BYTES = 41;

    /** Where the allowance is kept. */
    public enum Via {
        ERC20,
        PERMIT2
    }

    /** The token's own approval to Permit2, through which everything that Permit2 allows has to pass. */
    public static Lead conduit(Address token) {
        return new Lead(token, PERMIT2, Via.ERC20);
    }

    /** For storing: of each, the token, the spender and a byte that is 1 for Permit2. */
    public static byte[] pack(List<Lead> leads) {
        var packed = ByteBuffer.allocate(PACKED_BYTES * leads.size());
        for (Lead lead : leads) {
            packed.put(lead.token.bytes()).put(lead.spender.bytes()).put((byte) (lead.via == Via.PERMIT2 ? 1 : 0));
        }
        return packed.array();
    }

    public static List<Lead> unpack(byte[] packed) {
        return IntStream.iterate(0, at -> at < packed.length, at -> at + PACKED_BYTES)
                .mapToObj(at -> new Lead(
                        Address.of(Arrays.copyOfRange(packed, at, at + 20)),
                        Address.of(Arrays.copyOfRange(packed, at + 20, at + 40)),
                        packed[at + 40] == 1 ? Via.PERMIT2 : Via.ERC20))
                .toList();
    }

    boolean isConduit() {
        return equals(conduit(token));
    }
}
