package dev.counterfoil.devnet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import org.web3j.crypto.RawTransaction;
import org.web3j.utils.Numeric;

/** Sends one transaction at a time, so that each gets its own nonce and block, and waits until it is mined. */
final class Transactions {
    // A fixed limit saves running everything twice, once for the estimate.
    private static final BigInteger GAS = BigInteger.valueOf(8_000_000);
    private static final BigInteger GAS_PRICE = BigInteger.valueOf(1_000_000_000);
    private static final BigInteger MOST_FEE = GAS.multiply(GAS_PRICE);

    private final Rpc rpc;

    Transactions(Rpc rpc) {
        this.rpc = rpc;
    }

    /** Signed here, with a key that the node does not have. */
    synchronized Mined send(String what, Key from, Address to, BigInteger wei, String data) {
        coverFee(from.address(), wei);
        var transaction = RawTransaction.createTransaction(
                BigInteger.valueOf(nonce(from.address())), GAS_PRICE, GAS, to.hex(), wei, data);
        return succeeded(what, rpc.call("eth_sendRawTransactionSync", from.sign(transaction)));
    }

    /** From an account that the node has unlocked or impersonates. */
    synchronized Mined send(String what, Address from, Map<String, Object> fields) {
        coverFee(from, Numeric.toBigInt(fields.getOrDefault("value", "0x0").toString()));
        Map<String, Object> transaction = new HashMap<>(fields);
        transaction.put("from", from);
        transaction.put("gas", Numeric.encodeQuantity(GAS));
        transaction.put("maxFeePerGas", Numeric.encodeQuantity(GAS_PRICE));
        transaction.put("maxPriorityFeePerGas", Numeric.encodeQuantity(GAS_PRICE));
        return succeeded(what, rpc.call("eth_sendTransactionSync", transaction));
    }

    long nonce(Address account) {
        return Rpc.quantity(rpc.call("eth_getTransactionCount", account, "latest"))
                .longValueExact();
    }

    /** A wallet is given gas only when it needs some, so that one that never sends stays untouched. */
    private void coverFee(Address sender, BigInteger wei) {
        BigInteger needed = wei.add(MOST_FEE);
        if (Rpc.quantity(rpc.call("eth_getBalance", sender, "latest")).compareTo(needed) < 0) {
            rpc.call("anvil_setBalance", sender, Numeric.encodeQuantity(needed.add(MOST_FEE)));
        }
    }

    private Mined succeeded(String what, JsonNode receipt) {
        var hash = Bytes32.parse(receipt.required("transactionHash").asText());
        if (!receipt.required("status").asText().equals("0x1")) {
            JsonNode trace = rpc.call("debug_traceTransaction", hash, Map.of("tracer", "callTracer"));
            String reason = trace.path("revertReason")
                    .asText(trace.path("error").asText() + " "
                            + trace.path("output").asText());
            throw new DevnetFailure(what + " reverted: " + reason);
        }
        return new Mined(hash, Rpc.quantity(receipt.required("blockNumber")).longValueExact(), receipt);
    }
}
