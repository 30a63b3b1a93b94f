package dev.counterfoil.signer.keys;

import java.math.BigInteger;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.math.ec.ECMultiplier;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/**
 * Bouncy Castle's deterministic ECDSA, in Ethereum's form. The recovery byte is read off the point that signing computes
 * anyway; finding it by trial, as web3j does, costs three times as much as the signature.
 */
final class RecoverableSigner extends ECDSASigner {
    private static final ECDomainParameters CURVE = new ECDomainParameters(CustomNamedCurves.getByName("secp256k1"));
    private static final int FIRST_RECOVERY_BYTE = 27;

    private boolean oddY;

    private RecoverableSigner() {
        super(new HMacDSAKCalculator(new SHA256Digest()));
    }

    /** 65 bytes: r, the lower of the two possible s, and v. */
    static byte[] sign(byte[] digest, BigInteger secret) {
        var signer = new RecoverableSigner();
        signer.init(true, new ECPrivateKeyParameters(secret, CURVE));
        BigInteger[] signature = signer.generateSignature(digest);
        BigInteger s = signature[1].min(CURVE.getN().subtract(signature[1]));
        boolean flipped = !s.equals(signature[1]);
        return Arrays.concatenate(
                BigIntegers.asUnsignedByteArray(32, signature[0]),
                BigIntegers.asUnsignedByteArray(32, s),
                new byte[] {(byte) (FIRST_RECOVERY_BYTE + (signer.oddY != flipped ? 1 : 0))});
    }

    @Override
    protected ECMultiplier createBasePointMultiplier() {
        ECMultiplier usual = super.createBasePointMultiplier();
        return (generator, k) -> {
            ECPoint point = usual.multiply(generator, k).normalize();
            oddY = point.getAffineYCoord().testBitZero();
            return point;
        };
    }
}
