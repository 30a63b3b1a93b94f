package dev.counterfoil.signer.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import org.bouncycastle.util.Arrays;
import org.junit.jupiter.api.Test;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Sign;

class RecoverableSignerTest {
    @Test
    void itGivesTheVeryBytesThatWeb3jDoes() {
        var random = new Random(12);
        for (int round = 0; round < 300; round++) {
            var secret = new BigInteger(1 + random.nextInt(255), random).add(BigInteger.ONE);
            byte[] digest = new byte[32];
            random.nextBytes(digest);
            Sign.SignatureData theirs = Sign.signMessage(digest, ECKeyPair.create(secret), false);

            assertThat(RecoverableSigner.sign(digest, secret))
                    .isEqualTo(Arrays.concatenate(theirs.getR(), theirs.getS(), theirs.getV()));
        }
    }
}
