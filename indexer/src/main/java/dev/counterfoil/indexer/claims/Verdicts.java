package dev.counterfoil.indexer.claims;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.claims.Citation;
import dev.counterfoil.core.claims.Payment;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.indexer.claims.Result.Checked;
import dev.counterfoil.indexer.store.IndexerRecords;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Commits checks: the records, the counts of repeats and each claim's row become durable together, or none does. */
@Singleton
class Verdicts {
    private static final long NATIVE_COIN = -1;

    /** A plan that the pool kept from when the tables were empty would scan them whole. */
    private static final String PLAN_AFRESH = "set local plan_cache_mode = force_custom_plan";

    private static final String LOCK = """
            select c.id from unnest($1::bytea[], $2::bigint[]) given(id, turn) join finding.claim c using (id, turn)
            order by c.id for update of c""";

    private static final String REPEAT = """
            insert into finding.claim_repeat as r (record_id, repeats, last_at, last_block)
            select id, 1, at, block from unnest($1::uuid[], $2::timestamptz[], $3::bigint[]) given(id, at, block)
            on conflict (record_id) do update
            set repeats = r.repeats + 1, last_at = excluded.last_at, last_block = excluded.last_block""";

    private static final String UPDATE = """
            update finding.claim c
            set turn = default, due_at = n.due_at, checked_at = n.checked_at, misses = n.misses,
                provisional = n.provisional, verdict_id = n.verdict_id, setback_id = n.setback_id,
                confirmed_at = greatest(c.confirmed_at, n.confirmed_at),
                confirmed_block = case when c.confirmed_at > n.confirmed_at then c.confirmed_block else n.confirmed_block end,
                outcome = n.outcome, first_outcome = n.first_outcome, payment_chain = n.payment_chain,
                payment_tx = n.payment_tx, payment_block = n.payment_block, paid_log = n.paid_log, rated_at = n.rated_at
            from unnest($1::bytea[], $2::timestamptz[], $3::timestamptz[], $4::int[], $5::boolean[], $6::uuid[], $7::uuid[],
                        $8::timestamptz[], $9::bigint[], $10::text[], $11::text[], $12::bigint[], $13::bytea[],
                        $14::bigint[], $15::bigint[], $16::timestamptz[])
                n(id, due_at, checked_at, misses, provisional, verdict_id, setback_id, confirmed_at, confirmed_block,
                  outcome, first_outcome, payment_chain, payment_tx, payment_block, paid_log, rated_at)
            where c.id = n.id""";

    private final IndexerRecords records;

    /**
     * What one check does to its claim.
     *
     * @param id of the record that holds the check's verdict
     * @param entry that record, unless it is an earlier one
     * @param standing the verdict that stands afterwards, as last observed
     */
    private record Change(
            Checked check, UUID id, @Nullable Entry entry, UUID standingId, ClaimRecord standing, Verdict first) {
        boolean stands() {
            return id.equals(standingId);
        }

        Claim.Ticket ticket() {
            return check.claim().ticket();
        }

        Optional<Citation> cited() {
            return Optional.ofNullable(standing.verdict().cited());
        }

        Optional<Payment> payment() {
            return Optional.ofNullable(standing.verdict().payment());
        }

        Optional<Payment> grounding() {
            return payment().filter(payment -> Boolean.TRUE.equals(payment.canGround()));
        }
    }

    Verdicts(IndexerRecords records) {
        this.records = records;
    }

    /**
     * Gives how many were kept. A check whose claim has been written since it began is dropped, so another replica, or a
     * second try after a commit of unknown outcome, adds nothing.
     */
    int commit(List<Checked> checks) {
        if (checks.isEmpty()) {
            return 0;
        }
        return await(records.recorder().edit(transaction -> Sql.of(PLAN_AFRESH)
                .run(transaction)
                .chain(() -> lock(transaction, checks))
                .chain(current -> Past.of(
                                transaction,
                                current.stream().map(Verdicts::claimId).toList())
                        .chain(pasts -> write(transaction, current, pasts)))));
    }

    private static Uni<List<Checked>> lock(SqlClient transaction, List<Checked> checks) {
        return Sql.of(LOCK)
                .column(checks, Verdicts::claimId)
                .column(checks, check -> check.claim().ticket().turn())
                .list(transaction, row -> Sql.word(row, "id"))
                .map(Set::copyOf)
                .map(locked -> checks.stream()
                        .filter(check -> locked.contains(claimId(check)))
                        .toList());
    }

    private Uni<Outcome<Integer>> write(SqlClient transaction, List<Checked> checks, Map<Bytes32, Past> pasts) {
        List<Change> changes = checks.stream()
                .map(check -> change(check, pasts.get(claimId(check))))
                .toList();
        List<Entry> entries =
                changes.stream().map(Change::entry).filter(Objects::nonNull).toList();
        return Sql.together(List.of(repeats(changes), updates(changes)))
                .run(transaction)
                .replaceWith(new Outcome<>(changes.size(), entries));
    }

    private Change change(Checked check, @Nullable Past past) {
        Claim claim = check.claim();
        boolean stands = past == null || past.yieldsTo(check);
        var observed =
                new ClaimRecord(Verdict.DEFINITION, claim.origin(), check.at(), claim.head(), stands, check.verdict());
        Optional<UUID> repeated = past == null
                ? Optional.empty()
                : past.repeatedBy(check.verdict(), stands).map(Envelope::id);
        UUID id = repeated.orElseGet(
                () -> records.idAfter(past == null ? null : past.last().id()));
        var filing = new Entry.Filing(null, ClaimRecord.subject(claimId(check)), stands ? null : Past.SETBACK);
        Entry entry = repeated.isPresent() ? null : new Entry(id, ClaimRecord.KIND, filing, List.of(), observed);
        if (past == null) {
            return new Change(check, id, entry, id, observed, check.verdict());
        }
        Verdict first = past.first().content().verdict();
        return stands
                ? new Change(check, id, entry, id, observed, first)
                : new Change(
                        check, id, entry, past.standing().id(), past.standing().content(), first);
    }

    private static Sql repeats(List<Change> changes) {
        List<Change> repeats =
                changes.stream().filter(change -> change.entry() == null).toList();
        return Sql.of(REPEAT)
                .column(repeats, Change::id)
                .column(repeats, change -> change.check().at())
                .column(repeats, change -> change.check().claim().head());
    }

    private static Sql updates(List<Change> changes) {
        Instant now = Instant.now();
        return Sql.of(UPDATE)
                .column(changes, change -> change.ticket().id())
                .column(changes, change -> now.plus(Schedule.after(change.check())))
                .column(changes, change -> change.check().at())
                .column(
                        changes,
                        change -> Schedule.isMiss(change.check())
                                ? change.ticket().misses() + 1
                                : 0)
                .column(
                        changes,
                        change -> change.stands()
                                ? change.check().finalIn() != null
                                : change.ticket().provisional())
                .column(changes, Change::standingId)
                .column(changes, change -> change.stands() ? null : change.id())
                .column(changes, change -> change.standing().checkedAt())
                .column(changes, change -> change.standing().headBlock())
                .column(changes, change -> change.standing().verdict().outcome())
                .column(changes, change -> change.first().outcome())
                .column(changes, change -> change.cited().map(Citation::chain).orElse(null))
                .column(changes, change -> change.cited().map(Citation::txHash).orElse(null))
                .column(changes, change -> change.payment().map(Payment::block).orElse(null))
                .column(changes, change -> change.grounding()
                        .map(payment ->
                                Objects.requireNonNullElse(payment.transfer().logIndex(), NATIVE_COIN))
                        .orElse(null))
                .column(
                        changes,
                        change -> change.grounding().map(Payment::ratedAt).orElse(null));
    }

    private static Bytes32 claimId(Checked check) {
        return check.claim().ticket().id();
    }
}
