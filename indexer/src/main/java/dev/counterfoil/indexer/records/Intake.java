package dev.counterfoil.indexer.records;

import static dev.counterfoil.platform.database.Session.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.uri.DocumentUri;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Columns;
import dev.counterfoil.indexer.store.Findings;
import dev.counterfoil.outbound.Documents;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Jobs;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each registered URI its row: one that takes no request is read at once, and the others join the round. */
@Singleton
public class Intake {
    private static final int PAGE = 500;
    private static final int MOST_BYTES = 8 << 20;
    private static final Observation INLINE = Observation.of(ProbeState.ONCHAIN, "the URI carries the document");

    private static final String CHANGED = """
            select token_id, serial from chain.registration
            where chain_id = $1 and serial > coalesce((select serial from finding.probe_cursor where chain_id = $1), 0)
            order by serial limit $2""";

    private static final String NEW = """
            select distinct on (uri_hash) r.uri_hash, r.uri_block, r.uri_log_index from unnest($2::numeric[]) chosen
            cross join lateral (select * from chain.registration where chain_id = $1 and token_id = chosen limit 1) r
            where r.uri_hash is not null
              and (select true from finding.probe where hash = r.uri_hash and kind = 'document') is null""";

    /** As many as fit in $3 bytes, and at least one. */
    private static final String NEW_URIS = """
            select uri_hash, value from (
                select uri_hash, value, sum(length(value)) over (order by uri_hash) - length(value) earlier
                from (%s) n cross join lateral (
                    select value from chain.registry_event
                    where chain_id = $1 and block = n.uri_block and log_index = n.uri_log_index limit 1) e) sized
            where earlier < $3""".formatted(NEW);

    private final Pool pool;
    private final Documents documents;
    private final Jobs jobs;

    private record Read(
            Bytes32 hash, Observation observation, @Nullable Bytes32 content) {}

    private record Queued(Bytes32 hash, String uri, String host) {}

    Intake(Pool pool, Documents documents, Jobs jobs) {
        this.pool = pool;
        this.documents = documents;
        this.jobs = jobs;
    }

    /** Takes in a page of the registrations that have changed, and says whether there may be more. */
    boolean advance(long chainId) {
        List<Row> changed = await(Sql.of(CHANGED).with(chainId, PAGE).list(pool, row -> row));
        if (changed.isEmpty()) {
            return false;
        }
        admit(
                chainId,
                changed.stream().map(row -> Columns.whole(row, "token_id")).toList());
        await(Sql.of("""
                        insert into finding.probe_cursor values ($1, $2)
                        on conflict (chain_id) do update set serial = excluded.serial""")
                .with(chainId, changed.get(changed.size() - 1).getLong("serial"))
                .run(pool));
        return changed.size() == PAGE;
    }

    /** Blocks until each of these registrations' URIs has its row. It makes no request. */
    public void admit(long chainId, Collection<BigInteger> tokenIds) {
        Sql anyNew = Sql.of(NEW + " limit 1").with(chainId, tokenIds);
        while (!await(anyNew.listPlannedAfresh(pool, row -> row)).isEmpty()) {
            int taken = Findings.locked(pool, Probes.LOCK, transaction -> take(transaction, chainId, tokenIds));
            if (taken == 0) {
                return;
            }
            jobs.wake(RecordProbe.NAME);
        }
    }

    private int take(SqlClient transaction, long chainId, Collection<BigInteger> tokenIds) {
        var contents = new Contents();
        List<Read> read = new ArrayList<>();
        List<Queued> queued = new ArrayList<>();
        long inflated = 0;
        for (Row row :
                await(Sql.of(NEW_URIS).with(chainId, tokenIds, MOST_BYTES).list(transaction, each -> each))) {
            // A URI of a kilobyte can inflate to a megabyte, and all this is inside one transaction.
            if (inflated >= MOST_BYTES) {
                break;
            }
            Bytes32 hash = Sql.word(row, "uri_hash");
            byte[] bytes = Sql.bytes(row, "value");
            DocumentUri uri = DocumentUri.read(bytes);
            if (uri instanceof DocumentUri.Web || uri instanceof DocumentUri.Ipfs) {
                queued.add(new Queued(
                        hash, new String(bytes, UTF_8), documents.host(uri).orElse(Probes.NO_HOST)));
            } else {
                Seen seen = Seen.of(await(documents.fetch(uri)), INLINE);
                Bytes32 content = seen.document() == null
                        ? null
                        : contents.add(seen.document().content());
                inflated += seen.document() == null ? 0 : seen.document().content().length;
                read.add(new Read(hash, Objects.requireNonNull(seen.observation()), content));
            }
        }
        contents.store(transaction);
        await(Sql.together(List.of(inserting(read), queueing(queued))).run(transaction));
        return read.size() + queued.size();
    }

    private static Sql inserting(List<Read> read) {
        return Sql.of("""
                        insert into finding.probe
                            (kind, hash, asked_at, state, reason, content_hash, shown_at, shown_state, shown_reason)
                        select 'document', hash, now(), u.state, u.reason, content, shown.*
                        from unnest($1::bytea[], $2::text[], $3::text[], $4::bytea[], $5::boolean[]) u(hash, state, reason, content, shows)
                        left join lateral (select now(), state, reason where shows) shown on true""")
                .column(read, Read::hash)
                .column(read, each -> each.observation().state())
                .column(read, each -> each.observation().reason())
                .column(read, Read::content)
                .column(read, each -> each.observation().state().showsSomething());
    }

    private static Sql queueing(List<Queued> queued) {
        return Sql.of("""
                        insert into finding.probe (kind, due_at, hash, uri, host)
                        select 'document', 'epoch', * from unnest($1::bytea[], $2::bytea[], $3::text[])""")
                .column(queued, Queued::hash)
                .column(queued, each -> each.uri().getBytes(UTF_8))
                .column(queued, Queued::host);
    }
}
