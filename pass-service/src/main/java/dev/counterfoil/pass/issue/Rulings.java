package dev.counterfoil.pass.issue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Alert;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Part;
import dev.counterfoil.recorder.Recorder;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What was decided for a page of agents, gathered for one transaction. */
final class Rulings {
    private static final Entry.Kind ISSUE = new Entry.Kind("pass", 1);
    private static final Entry.Kind REVOCATION = new Entry.Kind("pass_revocation", 1);

    private static final String KEEP = """
            insert into pass.agent as a (chain_id, checked_at, subject, operator_id, revision, fingerprint, due_at, holds, signed, freezes)
            select $1, $2, * from unnest($3::text[], $4::bigint[], $5::bigint[], $6::bigint[], $7::timestamptz[],
                                         $8::boolean[], $9::boolean[], $10::bytea[])
            on conflict (subject) do update
            set revision = excluded.revision, fingerprint = excluded.fingerprint, checked_at = excluded.checked_at,
                due_at = excluded.due_at, holds = excluded.holds, signed = excluded.signed, freezes = excluded.freezes
            where a.revision = excluded.revision - 1""";

    private static final String FORGET =
            "delete from pass.agent where (subject, revision) in (select * from unnest($1::text[], $2::bigint[]))";

    private static final String REVOKE = """
            update pass.issued i set revoked_at = $1, reason = r.reason, detail = r.detail
            from unnest($2::uuid[], $3::text[], $4::text[]) r(jti, reason, detail) where i.jti = r.jti and i.jti = any($2)""";

    private static final String INSERT = """
            insert into pass.issued (jti, subject, sub, published, kid, expires_at, jws)
            select * from unnest($1::uuid[], $2::text[], $3::text[], $4::boolean[], $5::text[], $6::timestamptz[], $7::text[])""";

    private final Recorder recorder;
    private final long chainId;
    private final Instant checkedAt;
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    private final List<Entry> entries = new ArrayList<>();
    private final List<Kept> kept = new ArrayList<>();
    private final List<Due> forgotten = new ArrayList<>();
    private final List<Issue> issues = new ArrayList<>();
    private final List<Revocation> revocations = new ArrayList<>();
    private final List<Alert> alerts = new ArrayList<>();

    /** An agent's row of {@code pass.agent}. */
    record Kept(Due agent, Instant dueAt, boolean holds, boolean signed, List<Freezes.Reading> freezes) {}

    private record Issue(
            String subject, Pass pass, @Nullable String kid, Jws jws) {}

    /**
     * An issue's record. The checks are its one part, which most Passes share. Put back among the claims, they give the
     * very bytes that were signed.
     */
    @RegisterForReflection
    record Issued(JsonNode claims, @Nullable String kid, String signature) {}

    @RegisterForReflection
    record Revocation(UUID jti, String sub, Instant at, Ground ground) {}

    Rulings(Recorder recorder, long chainId, Instant checkedAt) {
        this.recorder = recorder;
        this.chainId = chainId;
        this.checkedAt = checkedAt;
    }

    void keep(Kept agent) {
        kept.add(agent);
    }

    void forget(Due agent) {
        forgotten.add(agent);
    }

    void issue(Due agent, Pass pass, @Nullable SigningKey key) {
        var issue = new Issue(
                agent.subject(), pass, key == null ? null : key.verifyingKey().id(), Jws.of(Pass.TYPE, pass, key));
        String compact = issue.jws().compact();
        var content = new Issued(
                Json.MAPPER.<ObjectNode>valueToTree(pass).putNull("checks"),
                issue.kid(),
                compact.substring(compact.lastIndexOf('.') + 1));
        issues.add(issue);
        entries.add(new Entry(pass.jti(), ISSUE, filing(agent), List.of(new Part(Json.write(pass.checks()))), content));
    }

    /** Revokes each of the agent's live Passes that there is a ground against, with one alert for them all. */
    void revoke(Due agent, List<LivePass> newestFirst, Function<Pass, Optional<Ground>> judge) {
        boolean told = false;
        for (LivePass live : newestFirst) {
            Pass pass = live.pass();
            Optional<Ground> ground = live.revocation() == null
                    ? judge.apply(pass)
                    : Optional.of(live.revocation().ground());
            if (ground.isPresent() && !live.listed()) {
                UUID id = recorder.newId(Instant.now());
                var revocation = new Revocation(pass.jti(), pass.sub(), now, ground.get());
                revocations.add(revocation);
                entries.add(new Entry(id, REVOCATION, filing(agent), List.of(), revocation));
                if (!told) {
                    String summary = "The Pass " + pass.jti() + " was revoked. "
                            + ground.get().detail();
                    alerts.add(new Alert(
                            "pass_revoked",
                            pass.jti().toString(),
                            agent.operator(),
                            chainId,
                            agent.subject(),
                            id,
                            now,
                            summary,
                            null));
                    told = true;
                }
            }
        }
    }

    private static Entry.Filing filing(Due agent) {
        return new Entry.Filing(agent.operator(), agent.subject(), null);
    }

    /** The agents' rows go first. If another replica has moved one since the sweep, everything is rolled back. */
    Uni<?> commit() {
        return recorder.edit(transaction -> exactly(kept.size(), keeping(), transaction)
                .call(() -> exactly(forgotten.size(), forgetting(), transaction))
                .call(() -> exactly(revocations.size(), revoking(), transaction))
                .call(() -> exactly(issues.size(), inserting(), transaction))
                .call(() -> Alert.inserting(alerts).run(transaction))
                .replaceWith(new Outcome<>(entries.size(), entries)));
    }

    private static Uni<Integer> exactly(int rows, Sql write, SqlClient transaction) {
        return rows == 0
                ? Uni.createFrom().item(0)
                : write.run(transaction).invoke(written -> {
                    if (written != rows) {
                        throw Code.CONFLICT.because("another replica took the same step");
                    }
                });
    }

    private Sql keeping() {
        return Sql.of(KEEP)
                .with(chainId, checkedAt)
                .column(kept, row -> row.agent().subject())
                .column(kept, row -> row.agent().operator())
                .column(kept, row -> row.agent().revision() + 1)
                .column(kept, row -> row.agent().fingerprint())
                .column(kept, Kept::dueAt)
                .column(kept, Kept::holds)
                .column(kept, Kept::signed)
                .column(kept, row -> Json.write(row.freezes()));
    }

    private Sql forgetting() {
        return Sql.of(FORGET).column(forgotten, Due::subject).column(forgotten, Due::revision);
    }

    private Sql revoking() {
        return Sql.of(REVOKE)
                .with(now)
                .column(revocations, Revocation::jti)
                .column(revocations, row -> row.ground().reason())
                .column(revocations, row -> row.ground().detail());
    }

    private Sql inserting() {
        return Sql.of(INSERT)
                .column(issues, row -> row.pass().jti())
                .column(issues, Issue::subject)
                .column(issues, row -> row.pass().sub())
                .column(issues, row -> row.pass().published())
                .column(issues, Issue::kid)
                .column(issues, row -> row.pass().expiresAt())
                .column(issues, row -> row.jws().compact());
    }
}
