package dev.counterfoil.cli.ledger;

import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.client.Http;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Address;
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

    @Option(
            names = "--chain",
            paramLabel = "URL",
            defaultValue = "${env:COUNTERFOIL_ANCHOR_CHAIN}",
            description = "A node of an EVM chain, on which the signer posts (COUNTERFOIL_ANCHOR_CHAIN).")
    @Nullable
    String chain;

    @Option(
            names = "--anchor-wallet",
            paramLabel = "ADDRESS",
            defaultValue = "${env:COUNTERFOIL_ANCHOR_WALLET}",
            description = "The wallet that posts there (COUNTERFOIL_ANCHOR_WALLET). Default: as the signer says.")
    @Nullable
    String wallet;

    List<Place> named(Duration retention, ClientOptions client) {
        List<Place> places = new ArrayList<>();
        if (git != null) {
            places.add(new GitPlace(git));
        }
        if (s3 != null) {
            places.add(S3Place.at(s3, retention));
        }
        if (chain != null) {
            places.add(
                    new ChainPlace(Http.url(chain, "--chain"), wallet == null ? null : Address.parse(wallet), client));
        }
        return places;
    }

    /** A place with none of this log's checkpoints vouches for nothing, and must not seem to. */
    List<Anchor> read(List<NoteKey> keys, ClientOptions client) throws IOException {
        String origin = keys.get(0).name();
        List<Anchor> anchors = new ArrayList<>();
        for (Place place : named(Duration.ZERO, client)) {
            List<Anchor> found = Anchor.signed(place.read(origin), keys);
            if (found.isEmpty()) {
                throw new Unproven("--" + place.kind() + " holds no checkpoint of " + origin);
            }
            anchors.addAll(found);
        }
        return anchors;
    }
}
