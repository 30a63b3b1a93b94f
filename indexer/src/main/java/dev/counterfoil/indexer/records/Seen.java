package dev.counterfoil.indexer.records;

import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.record.Reply;
import dev.counterfoil.core.uri.CidCheck;
import dev.counterfoil.outbound.Answer;
import dev.counterfoil.outbound.Document;
import dev.counterfoil.outbound.Failure;
import dev.counterfoil.outbound.Fetched;
import org.jspecify.annotations.Nullable;

/**
 * What one turn at a host came to.
 *
 * @param observation null if no request went out
 * @param document the bytes, if a document was asked for and given
 */
record Seen(@Nullable Observation observation, @Nullable Document document) {
    static final Seen NOT_ASKED = new Seen(null, null);

    static Seen of(Observation observation) {
        return new Seen(observation, null);
    }

    static Seen of(Fetched fetched, Observation ifDocument) {
        if (fetched instanceof Answer answer) {
            return of(reply(answer).observation());
        } else if (fetched instanceof Failure failure) {
            return of(failure);
        }
        var document = (Document) fetched;
        boolean substituted = document.cid()
                .filter(check -> check.result() == CidCheck.Result.DIFFERS)
                .isPresent();
        return substituted
                ? of(Observation.of(ProbeState.UNKNOWN, "the gateways gave other bytes than the CID names"))
                : new Seen(ifDocument, document);
    }

    static Seen of(Failure failure) {
        ProbeState state =
                switch (failure.kind()) {
                    case BLOCKED_ADDRESS, NOT_CONTACTED -> ProbeState.NOT_CONTACTED;
                    case MALFORMED, TOO_MANY_REDIRECTS, BAD_REDIRECT -> ProbeState.MALFORMED;
                    default -> failure.theirs() ? ProbeState.NOHOST : ProbeState.UNKNOWN;
                };
        return failure.kind() == Failure.Kind.HOST_BUSY ? NOT_ASKED : of(Observation.of(state, failure.detail()));
    }

    static Reply reply(Answer answer) {
        return new Reply(answer.status(), answer.headers(), answer.body());
    }
}
