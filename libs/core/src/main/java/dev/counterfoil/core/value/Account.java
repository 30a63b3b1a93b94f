package dev.counterfoil.core.value;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An address as a caller wrote it: bare, or as CAIP-10 ({@code eip155:8453:0x…}), which also names its chain. */
public record Account(Address address, @Nullable Long chainId) {
    private static final Pattern CAIP_10 = Pattern.compile("eip155:(\\d{1,18}):(.*)");

    public static Account parse(String text) {
        String bare = text.strip();
        if (!bare.startsWith("eip155:")) {
            return new Account(Address.parse(bare), null);
        }
        var caip = CAIP_10.matcher(bare);
        if (!caip.matches()) {
            throw new InvalidInput("a CAIP-10 account is eip155:CHAIN_ID:ADDRESS");
        }
        return new Account(Address.parse(caip.group(2)), Long.valueOf(caip.group(1)));
    }

    @JsonValue
    @Override
    public String toString() {
        return chainId == null ? address.hex() : "eip155:" + chainId + ":" + address.hex();
    }

    public boolean isOn(long chain) {
        return chainId == null || chainId == chain;
    }
}
