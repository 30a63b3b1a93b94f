package dev.counterfoil.devnet;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Map;
import org.web3j.crypto.Credentials;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.RawTransaction;
import org.web3j.crypto.Sign;
import org.web3j.crypto.TransactionEncoder;
import org.web3j.rlp.RlpEncoder;
import org.web3j.rlp.RlpList;
import org.web3j.rlp.RlpString;
import org.web3j.utils.Numeric;

/** A private key that is the hash of a label, and so is no secret. */
final class Key {
    private static final Bytes32 DOMAIN =
            Abi.keccak("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");

    private final Credentials credentials;

    Key(String label) {
        credentials = Credentials.create(ECKeyPair.create(Abi.number(Abi.keccak("counterfoil devnet " + label))));
    }

    static Bytes32 domain(String name, String version, Address contract) {
        return Abi.hash(DOMAIN, Abi.keccak(name), Abi.keccak(version), Devnet.CHAIN_ID, contract);
    }

    Address address() {
        return Address.parse(credentials.getAddress());
    }

    String sign(RawTransaction transaction) {
        return Numeric.toHexString(TransactionEncoder.signMessage(transaction, Devnet.CHAIN_ID, credentials));
    }

    /** An EIP-712 signature. */
    Signature sign(Bytes32 domain, Bytes32 struct) {
        return sign(Abi.hashOfHex("1901" + Abi.encode(domain, struct)));
    }

    /** An entry for an EIP-7702 transaction's {@code authorizationList}. */
    Map<String, Object> authorize(Address delegate, long nonce) {
        byte[] tuple = RlpEncoder.encode(new RlpList(
                RlpString.create(Devnet.CHAIN_ID), RlpString.create(delegate.bytes()), RlpString.create(nonce)));
        Signature signature = sign(Abi.hashOfHex("05" + Numeric.toHexStringNoPrefix(tuple)));
        return Map.of(
                "chainId", Rpc.hex(Devnet.CHAIN_ID),
                "address", delegate,
                "nonce", Rpc.hex(nonce),
                "yParity", Rpc.hex(signature.v() - 27L),
                "r", Numeric.encodeQuantity(Abi.number(signature.r())),
                "s", Numeric.encodeQuantity(Abi.number(signature.s())));
    }

    private Signature sign(Bytes32 digest) {
        var signed = Sign.signMessage(digest.bytes(), credentials.getEcKeyPair(), false);
        return new Signature(
                new BigInteger(signed.getV()).intValueExact(), Bytes32.of(signed.getR()), Bytes32.of(signed.getS()));
    }

    record Signature(int v, Bytes32 r, Bytes32 s) {
        byte[] packed() {
            return ByteBuffer.allocate(65)
                    .put(r.bytes())
                    .put(s.bytes())
                    .put((byte) v)
                    .array();
        }
    }
}
