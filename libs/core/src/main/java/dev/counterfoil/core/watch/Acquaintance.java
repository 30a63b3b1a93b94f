package dev.counterfoil.core.watch;

import dev.counterfoil.core.value.Address;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What an agent's habits hold about one address. */
final class Acquaintance {
    /** Lower for an address known earlier; zero for the agent's own. */
    final long order;

    /** The address, known earlier, that it looks like. */
    final @Nullable Address imitates;

    /** Whether it put itself in the agent's history, as a look-alike, before it was ever paid. */
    boolean planted;

    long payments;
    long firstPaid;

    /** Micro-dollars, in its time as a newcomer. */
    long paidAsNewcomer;

    /** The most money, and payments, that any newcomer had got when it was first paid; zero if it was too early to say. */
    long benchmark;

    long benchmarkCount;

    Acquaintance(long order, @Nullable Address imitates, boolean planted) {
        this.order = order;
        this.imitates = imitates;
        this.planted = planted;
    }

    boolean neverPaid() {
        return payments == 0 && order != 0;
    }

    boolean newcomer(long time) {
        return neverPaid() || (order != 0 && time - firstPaid < Limits.NEWCOMER_SECONDS);
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, order, imitates == null ? 0 : planted ? 2 : 1);
        if (imitates != null) {
            out.writeBytes(imitates.bytes());
        }
        Packed.write(out, payments, firstPaid, paidAsNewcomer, benchmark, benchmarkCount);
    }

    static Acquaintance read(ByteBuffer in) {
        long order = Packed.number(in);
        long likeness = Packed.number(in);
        var read = new Acquaintance(order, likeness == 0 ? null : Packed.address(in), likeness == 2);
        read.payments = Packed.number(in);
        read.firstPaid = Packed.number(in);
        read.paidAsNewcomer = Packed.number(in);
        read.benchmark = Packed.number(in);
        read.benchmarkCount = Packed.number(in);
        return read;
    }
}
