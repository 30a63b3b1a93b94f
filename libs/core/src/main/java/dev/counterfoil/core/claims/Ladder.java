package dev.counterfoil.core.claims;

import dev.counterfoil.core.claims.Content.Source;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import org.jspecify.annotations.Nullable;

/** Takes a feedback's document from resolvable to parsed. No meaning is read from bytes that nothing commits to. */
public final class Ladder {
    private Ladder() {}

    public static Reading read(Rating rating, Content content) {
        var notes = new Notes();
        if (content.bytes().length == 0) {
            return ends(notes, Code.EMPTY_DOCUMENT, "The document is empty.");
        }
        Body body = Body.of(content.bytes());
        if (rating.hasHash()) {
            notes.hashScheme = HashSchemes.match(rating.hash(), content, body, notes);
        } else {
            notes.computed(Commitment.KECCAK256, Bytes32.of(Hashes.keccak256(content.bytes())));
        }
        boolean unmatched = rating.hasHash() && notes.hashScheme == null;
        notes.commitment = strongest(content.source(), notes.hashScheme, unmatched);
        if (notes.commitment == null) {
            return uncommitted(content.source(), unmatched, notes);
        } else if (unmatched) {
            notes.caveats.add(Caveat.HASH_UNMATCHED);
        }
        if (body instanceof Body.Tree tree) {
            return new Shapes(rating, tree.json(), notes).read();
        } else if (body instanceof Body.Malformed malformed) {
            return ends(notes, Code.MALFORMED_DOCUMENT, "The document is intact, but it " + malformed.how() + ".");
        }
        notes.shape = Shape.PROSE;
        return ends(notes, Code.NO_PAYMENT_CITED, "The document is intact text, not a JSON object.");
    }

    /** The ERC lets a CID stand in for the hash. Inline content with a hash of something else contradicts itself. */
    private static @Nullable Commitment strongest(Source source, @Nullable Commitment hashScheme, boolean unmatched) {
        return switch (source) {
            case VERIFIED_CID -> Commitment.CID;
            case INLINE -> unmatched ? null : Commitment.INLINE;
            case UNVERIFIED_CID, MUTABLE -> hashScheme;
        };
    }

    private static Reading uncommitted(Source source, boolean unmatched, Notes notes) {
        if (source == Source.UNVERIFIED_CID) {
            return ends(
                    notes,
                    Code.CID_UNVERIFIED,
                    "A gateway gave bytes that could be verified neither by the CID nor by the feedback's hash.");
        } else if (unmatched) {
            return ends(notes, Code.HASH_MISMATCH, "No known scheme gives the feedback's hash from these bytes.");
        }
        return ends(
                notes,
                Code.NO_COMMITMENT,
                "The feedback's hash is zero and its URL can change, so nothing ties these bytes to the rating.");
    }

    private static Reading ends(Notes notes, Code code, String observation) {
        return new Reading.Judged(notes.verdict(code, observation));
    }
}
