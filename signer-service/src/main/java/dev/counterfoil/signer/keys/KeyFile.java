package dev.counterfoil.signer.keys;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.counterfoil.core.value.InvalidInput;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.math.BigInteger;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.Sign;
import org.web3j.crypto.Wallet;
import org.web3j.crypto.WalletFile;
import org.web3j.crypto.exception.CipherException;

/** The Web3 Secret Storage format, version 3, which other wallets read and write. Each call takes about a second. */
@RegisterForReflection(targets = WalletFile.class, ignoreNested = false)
final class KeyFile {
    /** Its field names are not ours, and some wallets add their own. */
    private static final ObjectMapper FORMAT =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /** As much as the standard setting takes, which is 256 MB. */
    private static final long MOST_SCRYPT_BLOCKS = 262_144 * 8;

    private static final int MOST_SCRYPT_PASSES = 16;
    private static final int MOST_PBKDF2_ROUNDS = 10_000_000;

    private KeyFile() {}

    static byte[] seal(Key key, String passphrase) throws IOException {
        try {
            return FORMAT.writeValueAsBytes(Wallet.createStandard(passphrase, key.pair()));
        } catch (CipherException e) {
            throw new IllegalStateException("a key could not be encrypted", e);
        }
    }

    /** Throws {@link InvalidInput}, which quotes nothing of the file. */
    static Key open(byte[] file, String passphrase) {
        WalletFile parsed = parse(file);
        ECKeyPair pair;
        try {
            pair = Wallet.decrypt(passphrase, parsed);
        } catch (CipherException | RuntimeException e) {
            throw new InvalidInput("the password does not open it, or it is damaged");
        }
        if (!isValid(pair.getPrivateKey())) {
            throw new InvalidInput("what it holds is no secp256k1 key");
        }
        return new Key(pair);
    }

    static boolean isValid(BigInteger secret) {
        return secret.signum() > 0 && secret.compareTo(Sign.CURVE_PARAMS.getN()) < 0;
    }

    private static WalletFile parse(byte[] file) {
        var unreadable = new InvalidInput("expected a version 3 keystore file, as a JSON object");
        WalletFile parsed;
        try {
            parsed = FORMAT.readValue(file, WalletFile.class);
        } catch (IOException e) {
            throw unreadable;
        }
        if (parsed == null || parsed.getVersion() != 3 || parsed.getCrypto() == null) {
            throw unreadable;
        } else if (!isBearable(parsed.getCrypto())) {
            throw new InvalidInput("opening it would take far more memory or time than the standard settings do");
        }
        return parsed;
    }

    private static boolean isBearable(WalletFile.Crypto crypto) {
        Object work = crypto.getKdfparams();
        return work instanceof WalletFile.ScryptKdfParams scrypt
                ? (long) scrypt.getN() * scrypt.getR() <= MOST_SCRYPT_BLOCKS
                        && scrypt.getR() <= 64
                        && scrypt.getP() <= MOST_SCRYPT_PASSES
                        && scrypt.getDklen() <= 64
                : work instanceof WalletFile.Aes128CtrKdfParams pbkdf2 && pbkdf2.getC() <= MOST_PBKDF2_ROUNDS;
    }
}
