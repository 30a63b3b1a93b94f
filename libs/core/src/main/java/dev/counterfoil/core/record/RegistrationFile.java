package dev.counterfoil.core.record;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Untrusted;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was read from the bytes behind a registration's URI. Unless they are a description, only the form says anything.
 *
 * @param x402 null unless the document says true or false, as is {@code active}
 * @param registrations those that name both a registry and a token
 * @param shortened whether one of its lists was longer than what is kept
 */
public record RegistrationFile(
        Form form,
        @Nullable Untrusted name,
        @Nullable Untrusted description,
        List<Service> services,
        @Nullable Boolean x402,
        @Nullable Boolean active,
        List<Untrusted> supportedTrust,
        List<Pointer> registrations,
        List<Departure> departures,
        boolean shortened) {

    public enum Form {
        DESCRIPTION,
        EMPTY,
        HTML,
        NOT_JSON,
        ERROR_OBJECT,
        OTHER_JSON,
        /** Too deep or too long for us, which says nothing against it. */
        BEYOND_LIMITS
    }

    /** An entry of the document's services. */
    public record Service(
            @Nullable Untrusted name, @Nullable Untrusted endpoint) {}

    /** A registration that the document says is its own. */
    public record Pointer(long chainId, Address registry, BigInteger agentId) {}

    static RegistrationFile only(Form form) {
        return new RegistrationFile(form, null, null, List.of(), null, null, List.of(), List.of(), List.of(), false);
    }

    /** Anyone can register another's URI, but only its author can make the document name that token. Null if unread. */
    public @Nullable Boolean pointsBackAt(Pointer agent) {
        if (registrations.contains(agent)) {
            return true;
        }
        return (form != Form.DESCRIPTION || registrations.size() == Reading.LONGEST_LIST) ? null : Boolean.FALSE;
    }

    /** How many services say where they are. */
    public int servicesWithEndpoint() {
        return (int)
                services.stream().filter(service -> service.endpoint() != null).count();
    }
}
