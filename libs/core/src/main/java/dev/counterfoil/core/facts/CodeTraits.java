package dev.counterfoil.core.facts;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be told from code without running it. It is small, so it can be kept by code hash in place of the code.
 *
 * @param claimSelectors the claim-on-proof functions that it dispatches, sorted
 * @param family the sweepers whose selectors it has
 * @param forwarderShape whether it is tiny, and a plain payment can reach an instruction that sends value on
 * @param cloneOf where it delegates to, if the address is in the code as in EIP-1167
 * @param slots where it may keep the address that it delegates to
 */
public record CodeTraits(
        List<String> claimSelectors,
        @Nullable SweeperFamily family,
        boolean forwarderShape,
        @Nullable Address cloneOf,
        List<ProxySlot> slots) {

    /** Uniswap's merkle distributor first, then its common variants. */
    public static final List<String> CLAIM_SELECTORS = List.of(
            "0x2e7ba6ef", // claim(uint256,address,uint256,bytes32[])
            "0x3d13f874", // claim(address,uint256,bytes32[])
            "0x2f52ebb7", // claim(uint256,bytes32[])
            "0x3b439351", // claim(bytes32[],uint256)
            "0xb391c508", // claim(bytes32[])
            "0xae0b51df", // claim(uint256,uint256,bytes32[])
            "0xfabed412", // claim(address,address,uint256,bytes32[])
            "0x71ee95c0", // claim(address[],address[],uint256[],bytes32[][])
            "0x1d7d4ebc", // claim(address,uint256,bytes32,bytes32[])
            "0x3f31ae3f", // claim(uint256,address,uint128,bytes32[])
            "0x76122903"); // claimTokens(uint256,address,bytes32[])

    /** A storage slot that tells a proxy where its code is. */
    public enum ProxySlot {
        IMPLEMENTATION("0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc"),
        /** It names a contract, whose {@code implementation()} names the code. */
        BEACON("0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50"),
        /** From before ERC-1967. */
        ZEPPELINOS("0x7050c9e0f4ca769c69bd3a8ef740bc37934f8e2c036e5a723fd8ee048ed3f8c3");

        private final String hex;

        ProxySlot(String hex) {
            this.hex = hex;
        }

        public Bytes32 slot() {
            return new Bytes32(hex);
        }
    }

    public static CodeTraits of(byte[] code) {
        List<Instruction> instructions = Instruction.walk(withoutMetadata(code));
        Set<String> selectors = selectors(instructions);
        Address cloneOf = cloneOf(instructions, selectors);
        return new CodeTraits(
                CLAIM_SELECTORS.stream().filter(selectors::contains).sorted().toList(),
                SweeperFamily.bySelectors(selectors).orElse(null),
                code.length <= PayeeDefinition.TINY_FORWARDER_BYTES && PaymentPath.sendsValueOn(Instruction.walk(code)),
                cloneOf,
                cloneOf == null ? slots(instructions) : List.of());
    }

    /** Solidity ends code with a CBOR map and its length. The hash in it would read as random instructions. */
    private static byte[] withoutMetadata(byte[] code) {
        if (code.length < 2) {
            return code;
        }
        int start = code.length - 2 - (((code[code.length - 2] & 0xff) << 8) | (code[code.length - 1] & 0xff));
        boolean map = start > 0 && (code[start] & 0xf8) == 0xa0 && (code[start + 1] & 0xf0) == 0x60;
        return map ? Arrays.copyOf(code, start) : code;
    }

    /** A dispatcher pushes a selector and compares it. Code that calls another contract pushes one and shifts it. */
    static Set<String> selectors(List<Instruction> code) {
        var selectors = new HashSet<String>();
        for (int i = 0; i < code.size(); i++) {
            Instruction push = code.get(i);
            // Compilers drop a selector's leading zero byte.
            if (push.width() == 3 || push.width() == 4) {
                int next = opcode(code, i + 1);
                int use = next >= Opcode.DUP1 && next < Opcode.SWAP1 ? opcode(code, i + 2) : next;
                if (use == Opcode.EQ || use == Opcode.SUB || use == Opcode.XOR) {
                    selectors.add("0x%08x".formatted(push.operand()));
                }
            }
        }
        return selectors;
    }

    /** A vanity address is pushed without its leading zeros. Code with functions of its own is no clone. */
    private static @Nullable Address cloneOf(List<Instruction> code, Set<String> selectors) {
        for (int i = 0; i < code.size() && selectors.isEmpty(); i++) {
            Instruction push = code.get(i);
            if (push.width() > 0
                    && push.width() <= 20
                    && opcode(code, i + 1) == Opcode.GAS
                    && opcode(code, i + 2) == Opcode.DELEGATECALL) {
                return new Address("0x%040x".formatted(push.operand()));
            }
        }
        return null;
    }

    /** The slots that the code names. Some proxies compute theirs or only write it at creation, and so name none. */
    private static List<ProxySlot> slots(List<Instruction> code) {
        if (code.stream().noneMatch(step -> step.opcode() == Opcode.DELEGATECALL)) {
            return List.of();
        }
        List<ProxySlot> named = Stream.of(ProxySlot.values())
                .filter(slot -> {
                    var key = new BigInteger(1, slot.slot().bytes());
                    return code.stream().anyMatch(step -> step.operand().equals(key));
                })
                .toList();
        return named.isEmpty() ? List.of(ProxySlot.IMPLEMENTATION, ProxySlot.BEACON) : named;
    }

    private static int opcode(List<Instruction> code, int index) {
        return index < code.size() ? code.get(index).opcode() : -1;
    }
}
