package dev.counterfoil.cli.ledger;

import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name where checkpoints are anchored. Each has its variable, for cron. */
final class Places {
    @Option(
            names = "--git",
            paramLabel = "URL",
            defaultValue = "${env:COUNTERFOIL_ANCHOR_GIT}",
            description = "A Git repository, reached with your own git and its credentials (COUNTERFOIL_ANCHOR_GIT).")
    @Nullable
    String git;

    @Option(
            names = "--s3",
            paramLabel = "s3://BUCKET[/PREFIX]",
            defaultValue = "${env:COUNTERFOIL_ANCHOR_S3}",
            description = "A bucket with Object Lock, reached with the usual AWS_ variables (COUNTERFOIL_ANCHOR_S3).")
    @Nullable
    String s3;

    List<Place> named(Duration retention) {
        List<Place> places = new ArrayList<>();
        if (git != null) {
            places.add(new GitPlace(git));
        }
        if (s3 != null) {
            places.add(S3Place.at(s3, retention));
        }
        return places;
    }

    /** A place with none of this log's checkpoints vouches for nothing, and must not seem to. */
    List<Anchor> read(List<NoteKey> keys) throws IOException {
        String origin = keys.get(0).name();
        List<Anchor> anchors = new ArrayList<>();
        for (Place place : named(Duration.ZERO)) {
            List<Anchor> found = Anchor.signed(place.read(origin), keys);
            if (found.isEmpty()) {
                throw new Unproven("--" + place.kind() + " holds no checkpoint of " + origin);
            }
            anchors.addAll(found);
        }
        return anchors;
    }
}
