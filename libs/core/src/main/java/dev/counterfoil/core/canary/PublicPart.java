package dev.counterfoil.core.canary;

import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the server holds of a decoy. */
public record PublicPart(
        @Nullable Address address,
        @Nullable Digest sha256,
        @Nullable String name) {
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,128}");

    /** From a request's fields, any of which may be absent. */
    public static PublicPart parse(@Nullable Account address, @Nullable Digest sha256, @Nullable String name) {
        if (name != null && !NAME.matcher(name).matches()) {
            throw new InvalidInput("expected up to 128 letters, digits, dots, - or _").in("name");
        }
        return new PublicPart(address == null ? null : address.address(), sha256, name);
    }

    /** The names of those that are present. */
    public List<String> fields() {
        return Stream.of(address == null ? "" : "address", sha256 == null ? "" : "sha256", name == null ? "" : "name")
                .filter(field -> !field.isEmpty())
                .toList();
    }
}
