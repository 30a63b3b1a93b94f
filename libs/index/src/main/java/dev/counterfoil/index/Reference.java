package dev.counterfoil.index;

import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;

/** How a caller named an agent. No text can be read as two kinds. */
sealed interface Reference {
    int LONGEST = 128;
    Pattern DIGITS = Pattern.compile("[0-9]{1,78}");
    Pattern WORD = Pattern.compile("[a-zA-Z][a-zA-Z0-9_-]{0,62}");

    /** The one spelling, as {@link Topics#REGISTRY} gives it. */
    String text();

    record Token(BigInteger id) implements Reference {
        @Override
        public String text() {
            return id.toString();
        }
    }

    record Wallet(Address address) implements Reference {
        @Override
        public String text() {
            return address.hex();
        }
    }

    /** An enrolled name or a slug. */
    record Name(String text) implements Reference {}

    static Reference parse(String written, long chainId) {
        // What was written is remembered as a key, so padding is bounded too.
        String text = written.length() > LONGEST ? "" : written.strip();
        if (DIGITS.matcher(text).matches()) {
            return new Token(new BigInteger(text));
        } else if (WORD.matcher(text).matches()) {
            return new Name(text.toLowerCase(Locale.ROOT));
        } else if (text.regionMatches(true, 0, "0x", 0, 2) || text.startsWith("eip155:")) {
            Account account = Account.parse(text);
            if (!account.isOn(chainId)) {
                throw new InvalidInput("this account is on chain " + account.chainId() + ", not on " + chainId);
            }
            return new Wallet(account.address());
        }
        throw new InvalidInput("expected an enrolled name, a token id, a slug or a wallet address");
    }
}
