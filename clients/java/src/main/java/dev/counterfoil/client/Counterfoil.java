package dev.counterfoil.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.pass.Examination;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.pass.Revocations;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.Rejected;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Asks the Gate, commits decisions and checks proofs. A method that returns has had a yes: a block, a server that cannot
 * be reached and an asset that cannot be priced are all thrown. {@link Payer} pays.
 *
 * <pre>{@code
 * var counterfoil = new Counterfoil(URI.create(url), agentKey);
 * counterfoil.check(payee, Usd.parse("0.05"));
 * }</pre>
 */
public final class Counterfoil {
    private final Server server;

    /** An answer of the Gate that does not block. Its decision may still be a warning. */
    public record Checked(UUID id, Level decision, List<Reason> reasons, JsonNode answer) {}

    /** The token is an agent key, unless every check names its agent. */
    public Counterfoil(URI url, String token) {
        this.server = new Server(url, token);
    }

    public Checked check(String payee, Usd amount) throws IOException, InterruptedException {
        return check(Map.of("payee", payee, "amount_usd", amount));
    }

    /** With any fields of {@code POST /api/gate/check}. A block is a {@link Refused} with the code {@code blocked}. */
    public Checked check(Map<String, ?> request) throws IOException, InterruptedException {
        JsonNode answer = post("/api/gate/check", request);
        var checked = new Checked(
                UUID.fromString(answer.path("id").asText()),
                Json.read(answer.path("decision"), Level.class),
                List.of(Json.read(answer.path("reasons"), Reason[].class)),
                answer);
        if (checked.decision() == Level.BLOCK) {
            throw new Refused(
                    "blocked", checked.reasons().stream().map(Reason::detail).collect(Collectors.joining("; ")));
        }
        return checked;
    }

    /**
     * Commits the decision on the server and, only for an admitted SEND, runs the action and appends its outcome.
     *
     * @param proposal the action as it now stands; needed if the decision has a claim
     * @return what the action gave; empty for a NO_SEND or a DEFER
     */
    public <E extends Exception> Optional<String> decide(
            Decision decision, @Nullable Proposal proposal, DecisionLog.Action<E> action)
            throws IOException, InterruptedException, E {
        if ((decision.claim() == null) != (proposal == null)) {
            throw new InvalidInput("give both a claim and the proposal that is to be held against it, or neither");
        }
        JsonNode committed = post("/api/decisions", decision);
        String path = "/api/decisions/" + committed.path("entry_hash").asText();
        if (!committed.at("/entry/decision").asText().equals("SEND")) {
            return Optional.empty();
        } else if (proposal != null) {
            requirePass(post(path + "/admit", proposal));
        } else if (committed.path("admission_required").asBoolean()) {
            throw new Refused("not_admitted", "the operator requires a claim and its admission for this decision");
        }
        String shown;
        try {
            shown = action.run();
        } catch (Exception failure) {
            closeAfter(failure, path);
            throw failure;
        }
        try {
            post(path + "/outcome", new Closing(shown, Closing.Status.DONE, null));
        } catch (IOException | InterruptedException | InvalidInput lost) {
            if (lost instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            // Not an IOException, which would say that nothing ran.
            throw new IllegalStateException(
                    "the action ran and gave " + shown + ", but its outcome was not recorded", lost);
        }
        return Optional.of(shown);
    }

    /** Fetches a record's proof and checks it under keys that you hold. Throws {@code Unproven} if it does not hold. */
    public Receipt verify(UUID record, List<NoteKey> keys) throws IOException, InterruptedException {
        Receipt receipt = Receipt.parse(server.get("/api/log/receipt/" + record));
        receipt.verify(keys);
        if (!Envelope.read(receipt.record(), JsonNode.class).id().equals(record)) {
            throw new Unproven("the proof is of another record");
        }
        return receipt;
    }

    /** Checks a Pass under keys that you hold, and against its issuer's present revocations. */
    public Pass verify(Jws pass, KeySet keys) throws IOException, InterruptedException {
        String sub = holding(Examination.of(pass, keys, null, Instant.now())).sub();
        String listed = server.get("/api/pass/revocations?sub=" + URLEncoder.encode(sub, UTF_8));
        try {
            Revocations list = new Jws(Json.MAPPER.readTree(listed).path("jws").asText())
                    .open(Revocations.TYPE, keys, Revocations.class);
            return holding(Examination.of(pass, keys, list, Instant.now()));
        } catch (Rejected rejected) {
            throw new Unproven("the revocation list " + rejected.getMessage());
        }
    }

    private static Pass holding(Examination found) {
        if (found.outcome() != Examination.Outcome.HOLDS) {
            throw new Unproven("the Pass does not hold: " + found.detail());
        }
        return Objects.requireNonNull(found.pass());
    }

    private static void requirePass(JsonNode admission) throws Refused {
        if (!admission.path("verdict").asText().equals("PASS")) {
            throw new Refused(
                    "not_admitted",
                    admission
                            .path("checks")
                            .valueStream()
                            .filter(check -> !check.path("passed").asBoolean())
                            .map(check -> check.path("detail").asText())
                            .collect(Collectors.joining("; ")));
        }
    }

    private void closeAfter(Exception failure, String path) throws InterruptedException {
        try {
            post(path + "/outcome", new Closing(failure.getClass().getName(), Closing.Status.FAILED, null));
        } catch (IOException lost) {
            failure.addSuppressed(lost);
        }
    }

    private JsonNode post(String path, Object body) throws IOException, InterruptedException {
        return server.post(path, body, UUID.randomUUID().toString());
    }
}
