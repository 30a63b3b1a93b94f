package dev.counterfoil.signer.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.pay.Authorization;
import dev.counterfoil.core.pay.Coin;
import dev.counterfoil.core.value.Address;
import java.math.BigInteger;
import java.util.HexFormat;
import org.web3j.crypto.Credentials;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.RawTransaction;
import org.web3j.crypto.TransactionEncoder;

/** An open private key. It signs authorizations and anchors that this service built, and has no way to sign bytes. */
public final class Key {
    private final Credentials credentials;
    private final Address address;

    Key(ECKeyPair pair) {
        this.credentials = Credentials.create(pair);
        this.address = Address.parse(credentials.getAddress());
    }

    public Address address() {
        return address;
    }

    /** Deterministic (RFC 6979), so a repeat needs no stored signature. */
    public byte[] sign(Authorization authorization, Coin coin) {
        return RecoverableSigner.sign(authorization.digest(coin), pair().getPrivateKey());
    }

    /** A transaction from this wallet to itself that moves nothing and carries a checkpoint. */
    public byte[] signAnchor(long chainId, long nonce, long gasPrice, long gas, Note checkpoint) {
        return TransactionEncoder.signMessage(
                RawTransaction.createTransaction(
                        BigInteger.valueOf(nonce),
                        BigInteger.valueOf(gasPrice),
                        BigInteger.valueOf(gas),
                        address.hex(),
                        HexFormat.of().formatHex(checkpoint.signed().getBytes(UTF_8))),
                chainId,
                credentials);
    }

    ECKeyPair pair() {
        return credentials.getEcKeyPair();
    }

    @Override
    public String toString() {
        return "[the key of " + address + "]";
    }
}
