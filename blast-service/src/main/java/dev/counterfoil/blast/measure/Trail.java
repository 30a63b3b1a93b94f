package dev.counterfoil.blast.measure;

import dev.counterfoil.blast.store.Memory;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.Leads;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.core.value.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One wallet's part in a scan down from the head, which steps over the blocks that an earlier scan read. */
final class Trail {
    final Address wallet;

    private final Memory before;
    private final long head;
    private final Predicate<Address> isListed;
    private Leads found = Leads.NONE;
    private Stretch read;
    private boolean allTokens = true;

    Trail(Address wallet, Memory before, long head, Predicate<Address> isListed) {
        this.wallet = wallet;
        this.before = before;
        this.head = head;
        this.isListed = isListed;
        this.read = Stretch.downFrom(head, before.scanned());
    }

    /** The blocks that it wants next; empty once it has them all. */
    Stretch wanted() {
        Stretch earlier = before.scanned();
        return new Stretch(earlier == null || joined() ? 0 : earlier.to() + 1, read.from() - 1);
    }

    /** The leads come newest first, and are older than any given before. */
    void took(Stretch blocks, List<Lead> leads, boolean ofAllTokens) {
        read = Stretch.downFrom(head, read, blocks, before.scanned());
        allTokens &= ofAllTokens;
        if (!leads.isEmpty()) {
            found = new Leads(leads, found.listedDropped(), found.othersDropped()).with(found.all(), isListed);
        }
    }

    /** Without a gap, up to the head. */
    Stretch read() {
        return read;
    }

    boolean ofAllTokens() {
        return allTokens && (!joined() || before.allTokens());
    }

    /** Blocks above the final one can still be replaced, so they are read again next time. */
    Memory memory(long finalBlock, List<Lead> indexed) {
        var newest = new ArrayList<>(indexed);
        newest.addAll(found.all());
        Leads known = before.leads();
        Leads leads = new Leads(
                        known.all(),
                        known.listedDropped() || found.listedDropped(),
                        known.othersDropped() || found.othersDropped())
                .with(newest, isListed);
        var settled = new Stretch(read.from(), finalBlock);
        Stretch earlier = before.scanned();
        return settled.length() > (earlier == null ? 0 : earlier.length())
                ? new Memory(settled, ofAllTokens(), leads)
                : new Memory(earlier, before.allTokens(), leads);
    }

    private boolean joined() {
        return before.scanned() != null && before.scanned().to() >= read.from() - 1;
    }
}
