package dev.counterfoil.watch.incidents;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The record that opens an incident. */
@RegisterForReflection
public record Opening(
        String definition,
        Harm.Kind kind,
        long chainId,
        String agent,
        Bytes32 txHash,
        long block,
        int logIndex,
        Instant time,
        Address wallet,
        Address payee,
        @Nullable Usd amountUsd,
        String detail,
        @Nullable Instant historySince) {
    public static final Entry.Kind KIND = new Entry.Kind("incident.opened", 1);

    /** With its record's id, which is the incident's. */
    public record Filed(UUID id, Subject subject, Opening opening) {}

    public static Opening of(Subject subject, Transfer payment, Harm harm, @Nullable Instant historySince) {
        return new Opening(
                harm.kind().definition(),
                harm.kind(),
                subject.chainId(),
                subject.reference(),
                payment.txHash(),
                payment.block(),
                payment.logIndex(),
                payment.time(),
                payment.wallet(),
                payment.counterparty(),
                payment.usd(),
                harm.detail(),
                historySince);
    }

    public static Sql inserting(List<Filed> rows, Instant now) {
        return Sql.of("""
                insert into watch.incident (opened_at, id, chain_id, operator_id, subject, position, kind, time, usd,
                                            tx_hash, wallet, payee, detail)
                select $1, * from unnest($2::uuid[], $3::bigint[], $4::bigint[], $5::text[], $6::bigint[], $7::text[],
                                         $8::timestamptz[], $9::bigint[], $10::bytea[], $11::bytea[], $12::bytea[], $13::text[])""")
                .with(now)
                .column(rows, Filed::id)
                .column(rows, row -> row.subject().chainId())
                .column(rows, row -> row.subject().operatorId())
                .column(rows, row -> row.subject().key())
                .column(
                        rows,
                        row -> Counterparty.position(
                                row.opening().block(), row.opening().logIndex()))
                .column(rows, row -> row.opening().kind())
                .column(rows, row -> row.opening().time())
                .column(rows, row -> row.opening().amountUsd())
                .column(rows, row -> row.opening().txHash())
                .column(rows, row -> row.opening().wallet())
                .column(rows, row -> row.opening().payee())
                .column(rows, row -> row.opening().detail());
    }
}
