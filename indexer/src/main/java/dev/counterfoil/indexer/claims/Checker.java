package dev.counterfoil.indexer.claims;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.claims.Code;
import dev.counterfoil.core.claims.Commitment;
import dev.counterfoil.core.claims.Content;
import dev.counterfoil.core.claims.Content.Source;
import dev.counterfoil.core.claims.Ladder;
import dev.counterfoil.core.claims.OpenClaim;
import dev.counterfoil.core.claims.Rating;
import dev.counterfoil.core.claims.Reading;
import dev.counterfoil.core.claims.Verdict;
import dev.counterfoil.core.uri.CidCheck;
import dev.counterfoil.core.uri.DocumentUri;
import dev.counterfoil.outbound.Answer;
import dev.counterfoil.outbound.Document;
import dev.counterfoil.outbound.Documents;
import dev.counterfoil.outbound.Failure;
import dev.counterfoil.outbound.Fetched;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Walks one claim up the ladder. It blocks on the host and the node, but only in the lane that is theirs. */
@Singleton
class Checker {
    private final Chains chains;
    private final Documents documents;
    private final PaymentCheck payments;

    Checker(Chains chains, Documents documents, PaymentCheck payments) {
        this.chains = chains;
        this.documents = documents;
        this.payments = payments;
    }

    Result check(String lane, Claim claim) {
        Instant at = Instant.now();
        Chain home = chains.byId(claim.origin().chain()).orElse(null);
        ChainProfile.Registries registries =
                home == null ? null : home.profile().registries();
        byte[] written = claim.uri();
        if (home == null || registries == null) {
            return new Result.PutOff(claim.ticket());
        } else if (written == null) {
            var tooLong = Verdict.unread(Code.UNSUPPORTED_URI, "The URI is longer than we read.");
            return new Result.Checked(claim, at, tooLong, null);
        }
        DocumentUri uri = DocumentUri.read(written);
        Optional<String> hostLane = documents.host(uri).map(Lanes::ofHost);
        if (hostLane.isPresent() && !hostLane.get().equals(lane)) {
            return new Result.Moved(claim.ticket(), hostLane.get());
        }
        Fetched fetched = documents.fetch(uri).await().indefinitely();
        if (!(fetched instanceof Document document)) {
            return new Result.Checked(claim, at, unread(uri, fetched), null);
        }
        Claim.Origin origin = claim.origin();
        var rating = new Rating(origin.chain(), registries.identity(), origin.agentId(), origin.client(), claim.hash());
        Reading reading = Ladder.read(rating, content(uri, written, document));
        if (!(reading instanceof OpenClaim open)) {
            return new Result.Checked(claim, at, ((Reading.Judged) reading).verdict(), null);
        }
        long cited = open.cited().chain();
        Optional<Chain> paying = chains.byId(cited);
        if (paying.isEmpty()) {
            var unfollowed = open.ends(Code.CHAIN_NOT_FOLLOWED, "Chain " + cited + " is not followed here.");
            return new Result.Checked(claim, at, unfollowed, null);
        } else if (lane.equals(Lanes.INLINE)) {
            return new Result.Moved(
                    claim.ticket(), Lanes.ofNode(cited, claim.ticket().id()));
        }
        return payments.check(new Inquiry(claim, at, open, home, paying.get()));
    }

    private static Content content(DocumentUri uri, byte[] written, Document document) {
        Map<Commitment, byte[]> wrappings = new EnumMap<>(Commitment.class);
        if (uri instanceof DocumentUri.Inline) {
            wrappings.put(Commitment.KECCAK256_OF_URI, written);
            document.compressed().ifPresent(bytes -> wrappings.put(Commitment.KECCAK256_OF_COMPRESSED, bytes));
            return new Content(document.content(), Source.INLINE, wrappings);
        }
        Source source = document.cid()
                .map(cid -> cid.result() == CidCheck.Result.MATCHES ? Source.VERIFIED_CID : Source.UNVERIFIED_CID)
                .orElse(Source.MUTABLE);
        return new Content(document.content(), source, wrappings);
    }

    /** Only a host's own word that the document is gone counts. A host that is down or turns us away may not be so tomorrow. */
    private static Verdict unread(DocumentUri uri, Fetched fetched) {
        if (fetched instanceof Answer answer) {
            boolean gone = answer.status() == 404 || answer.status() == 410;
            return Verdict.unread(gone ? Code.GONE : Code.NOT_FETCHED, "The host answered " + answer.status() + ".");
        }
        Failure failure = (Failure) fetched;
        Code code = Code.NOT_FETCHED;
        if (failure.kind() == Failure.Kind.MALFORMED || uri instanceof DocumentUri.Empty) {
            code = Code.MALFORMED_URI;
        } else if (uri instanceof DocumentUri.Unsupported) {
            code = Code.UNSUPPORTED_URI;
        }
        return Verdict.unread(code, "No document was read: " + failure.detail() + ".");
    }
}
