package dev.counterfoil.ledger.decisions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.decision.Admission;
import dev.counterfoil.core.decision.AdmissionReceipt;
import dev.counterfoil.core.decision.AdmissionRules;
import dev.counterfoil.core.decision.Choice;
import dev.counterfoil.core.decision.Claim;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.decision.RiskBand;
import dev.counterfoil.core.decision.Vouched;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.Notary;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Commits decisions, admits actions and appends outcomes. Each is decided and recorded in one transaction. */
@Singleton
class Clerk {
    private final Recorder recorder;
    private final Notary notary;

    /**
     * Who asks.
     *
     * @param repeatKey the digest of its Idempotency-Key with caller, path and body; null if it sent none
     */
    record Request(Caller caller, @Nullable Bytes32 repeatKey) {}

    private record Answer<T>(Author author, Entry.Kind kind, T content) {}

    Clerk(Recorders recorders, Notary notary) {
        this.recorder = recorders.of("ledger");
        this.notary = notary;
    }

    Uni<Committed> commit(Request request, @Nullable String agent, Decision decision) {
        return record(request, Committed.class, (transaction, id) -> Author.of(transaction, request.caller(), agent)
                .call(author -> author.lock(transaction))
                .chain(author -> Rulebook.of(transaction, author.operatorId()).chain(rules -> {
                    boolean required = decision.decision() == Choice.SEND && rules.requireAdmission(decision.band());
                    if (required && decision.claim() == null) {
                        throw new InvalidInput(
                                        "the operator has actions admitted from the band %s on, and this one is %s; send its claim"
                                                .formatted(rules.admitFrom(), decision.band()))
                                .in("claim");
                    }
                    // A plan that fails makes its action irreversible, and only admission can show whether it does.
                    boolean mayBecome = decision.claim() != null && rules.requireAdmission(RiskBand.IRREVERSIBLE);
                    boolean needed = required || (mayBecome && decision.decision() == Choice.SEND);
                    return Chains.append(transaction, author, id, decision.fields())
                            .map(link ->
                                    new Answer<>(author, Committed.KIND, new Committed(id, link.hash(), link, needed)));
                })));
    }

    Uni<Admitted> admit(Request request, String hash, Proposal proposal) {
        return record(request, Admitted.class, (transaction, id) -> Chains.lock(transaction, request.caller(), hash)
                .chain(standing -> vouch(transaction, standing)
                        .map(vouched -> judge(id, standing.decision().entry(), proposal, vouched))
                        .call(admitted -> admitted.verdict() == Admission.Verdict.PASS
                                ? Sql.of("insert into decision.admitted values ($1, $2, $3)")
                                        .with(standing.author().operatorId(), hash, id)
                                        .run(transaction)
                                : Uni.createFrom().voidItem())
                        .map(admitted -> new Answer<>(standing.author(), Admitted.KIND, admitted))));
    }

    private static Uni<Vouched> vouch(SqlClient transaction, Chains.Standing standing) {
        Author author = standing.author();
        JsonNode committed = standing.decision().entry().fields().get("claim");
        Claim claim = committed == null ? null : Json.read(committed, Claim.class);
        boolean used = standing.admitted() || !standing.outcomes().isEmpty();
        return Rulebook.of(transaction, author.operatorId())
                .map(rules -> rules.vouch(author.name(), claim, used))
                .chain(vouched -> claim == null
                        ? Uni.createFrom().item(vouched)
                        : CitedInputs.added(transaction, author, claim, vouched));
    }

    private Admitted judge(UUID id, Link entry, Proposal proposal, Vouched vouched) {
        var receipt = AdmissionReceipt.judge(notary.origin(), id, Instant.now(), entry, proposal, vouched);
        Admission admission = receipt.admission();
        return new Admitted(
                id,
                admission.verdict(),
                admission.riskBand(),
                admission.checks(),
                entry.hash(),
                notary.sign(AdmissionReceipt.TYPE, receipt));
    }

    Uni<Committed> close(Request request, String hash, Closing closing) {
        return record(request, Committed.class, (transaction, id) -> Chains.lock(transaction, request.caller(), hash)
                .chain(standing -> {
                    Closing.objection(standing.decision().entry().isSend(), standing.outcomes(), closing.status())
                            .ifPresent(why -> {
                                throw Code.CONFLICT.because(why);
                            });
                    ObjectNode fields = closing.fields(hash);
                    // To refuse the outcome would only hide that the action was taken.
                    if (Boolean.TRUE.equals(standing.decision().admissionRequired())
                            && !standing.admitted()
                            && closing.status() != Closing.Status.FAILED) {
                        fields.put("unadmitted", true);
                    }
                    return Chains.append(transaction, standing.author(), id, fields)
                            .map(link -> new Answer<>(
                                    standing.author(), Committed.KIND, new Committed(id, link.hash(), link, null)));
                }));
    }

    Uni<RulesVersion> putRules(Request request, AdmissionRules rules) {
        var operator = new Author(Objects.requireNonNull(request.caller().operatorId()), 0, null);
        return record(request, RulesVersion.class, (transaction, id) -> operator.lock(transaction)
                .chain(() -> Rulebook.put(transaction, operator.operatorId(), rules))
                .map(version -> new Answer<>(operator, RulesVersion.KIND, new RulesVersion(id, version, rules))));
    }

    /** Does the work and records its answer, unless this very request has been answered before. */
    private <T> Uni<T> record(Request request, Class<T> type, BiFunction<SqlClient, UUID, Uni<Answer<T>>> work) {
        UUID id = recorder.newId(Instant.now());
        return recorder.edit(transaction -> earlier(transaction, request.repeatKey(), id)
                .chain(body -> body.isPresent()
                        ? Uni.createFrom()
                                .item(Outcome.unrecorded(
                                        Envelope.read(body.get(), type).content()))
                        : work.apply(transaction, id)
                                .map(answer -> Outcome.of(
                                        answer.content(),
                                        new Entry(
                                                id,
                                                answer.kind(),
                                                answer.author().filing(),
                                                List.of(),
                                                answer.content())))));
    }

    /** Takes the key for this record, or waits for whoever has it and gives their record. */
    private static Uni<Optional<byte[]>> earlier(SqlClient transaction, @Nullable Bytes32 key, UUID id) {
        if (key == null) {
            return Uni.createFrom().item(Optional.empty());
        }
        return Sql.of("insert into decision.repeat values ($1, $2) on conflict do nothing")
                .with(key, id)
                .run(transaction)
                .chain(() -> Sql.of(
                                "select body from ledger.ledger_record where id = (select record_id from decision.repeat where key = $1)")
                        .with(key)
                        .first(transaction, row -> Sql.bytes(row, "body")));
    }
}
