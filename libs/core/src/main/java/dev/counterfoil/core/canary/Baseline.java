package dev.counterfoil.core.canary;

import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an account is compared with.
 *
 * @param nonce the highest ever seen, so that a reorg cannot show one rise twice
 * @param wei as last seen at that nonce
 * @param codeHash when it was planted
 */
public record Baseline(long nonce, BigInteger wei, @Nullable Bytes32 codeHash) {
    public static Baseline of(AccountState planted) {
        return new Baseline(planted.nonce(), planted.wei(), planted.codeHash());
    }

    public Baseline after(AccountState now) {
        return now.nonce() < nonce ? this : new Baseline(now.nonce(), now.wei(), codeHash);
    }

    /** A balance that fell is left out: only the key or code can spend, and both show otherwise. */
    public List<Sighting> changes(AccountState now, long block) {
        var changes = new ArrayList<Sighting>();
        if (now.nonce() > nonce) {
            changes.add(seen(
                    Trigger.NONCE,
                    now.nonce(),
                    block,
                    "Its nonce rose from %d to %d, so its key was used.".formatted(nonce, now.nonce())));
        }
        if (!Objects.equals(now.codeHash(), codeHash)) {
            changes.add(
                    now.delegate() == null
                            ? seen(
                                    Trigger.CODE,
                                    String.valueOf(now.codeHash()),
                                    block,
                                    now.codeHash() == null
                                            ? "Its code was removed."
                                            : "It has new code, of hash " + now.codeHash() + ".")
                            : seen(
                                    Trigger.DELEGATION,
                                    now.delegate(),
                                    block,
                                    "Its key delegated it to " + now.delegate() + "."));
        }
        // Below the highest nonce, a higher balance is a spend that a reorg took back.
        if (now.wei().compareTo(wei) > 0 && now.nonce() >= nonce) {
            changes.add(seen(
                    Trigger.GAS_FUNDING,
                    now.nonce() + ":" + now.wei(),
                    block,
                    "Its balance rose from %s to %s wei.".formatted(wei, now.wei())));
        }
        return changes;
    }

    private static Sighting seen(Trigger trigger, Object value, long block, String detail) {
        return new Sighting(trigger + ":" + value, new Observation(trigger, detail, block, null, null));
    }
}
