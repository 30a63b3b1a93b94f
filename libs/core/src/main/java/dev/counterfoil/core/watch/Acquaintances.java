package dev.counterfoil.core.watch;

import dev.counterfoil.core.history.Resemblances;
import dev.counterfoil.core.value.Address;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The addresses that an agent dealt with most recently. Plantings, which cost a stranger nothing, are kept apart, so
 * that no number of them makes the agent forget a payee.
 */
final class Acquaintances {
    /** Least recently dealt with first. */
    private final Map<Address, Acquaintance> known = new LinkedHashMap<>();

    private final Set<Address> plantings = new LinkedHashSet<>();
    private final Resemblances resemblances = new Resemblances();
    private long met;

    void own(Address wallet) {
        if (known.put(wallet, new Acquaintance(0, null, false)) == null) {
            resemblances.add(wallet);
        }
    }

    /** How the address stands, or would if it became known now. Nothing changes. */
    Acquaintance look(Address address) {
        Acquaintance acquaintance = known.get(address);
        if (acquaintance != null) {
            return acquaintance;
        }
        Address earliest = null;
        long earliestOrder = Long.MAX_VALUE;
        for (Address alike : resemblances.of(address)) {
            long order = look(alike).order;
            if (earliest == null
                    || order < earliestOrder
                    || (order == earliestOrder && alike.compareTo(earliest) < 0)) {
                earliest = alike;
                earliestOrder = order;
            }
        }
        return new Acquaintance(met + 1, earliest, earliest != null && plantings.contains(address));
    }

    /** Makes the address known, and the most recent. */
    Acquaintance meet(Address address) {
        Acquaintance acquaintance = known.remove(address);
        if (acquaintance == null) {
            acquaintance = look(address);
            met++;
            resemblances.add(address);
        }
        known.put(address, acquaintance);
        if (known.size() > Limits.COUNTERPARTIES) {
            forgetOne();
        }
        return acquaintance;
    }

    /** Notes a transfer that the address's owner could have caused alone. */
    void approachedBy(Address address) {
        Acquaintance acquaintance = look(address);
        if (acquaintance.imitates != null && acquaintance.neverPaid()) {
            acquaintance.planted = true;
            if (plantings.add(address) && plantings.size() > Limits.PLANTINGS) {
                plantings.remove(plantings.iterator().next());
            }
        }
    }

    private void forgetOne() {
        for (var entries = known.entrySet().iterator(); entries.hasNext(); ) {
            var oldest = entries.next();
            if (oldest.getValue().order != 0) {
                resemblances.remove(oldest.getKey());
                entries.remove();
                return;
            }
        }
    }

    int size() {
        return known.size() + plantings.size();
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, met, known.size());
        known.forEach((address, acquaintance) -> {
            out.writeBytes(address.bytes());
            acquaintance.write(out);
        });
        Packed.write(out, plantings.size());
        plantings.forEach(address -> out.writeBytes(address.bytes()));
    }

    void read(ByteBuffer in) {
        met = Packed.number(in);
        for (long left = Packed.number(in); left > 0; left--) {
            Address address = Packed.address(in);
            known.put(address, Acquaintance.read(in));
            resemblances.add(address);
        }
        for (long left = Packed.number(in); left > 0; left--) {
            plantings.add(Packed.address(in));
        }
    }
}
