package dev.counterfoil.canary.plants;

import dev.counterfoil.core.canary.Digest;
import dev.counterfoil.core.canary.Observation;
import dev.counterfoil.core.canary.PublicPart;
import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.core.value.Untrusted;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A touch that the operator saw on a channel of its own. It names the canary by its id or by one public part. */
@RegisterForReflection
public record Hit(
        @Nullable UUID id,
        @Nullable Account address,
        @Nullable Digest sha256,
        @Nullable String name,

        @Schema(description = "A name for the channel, such as `nginx`") @Nullable
        String source,

        @Schema(description = "What was seen, such as a user agent. It is fenced, and cut to 200 characters") @Nullable
        String observed,

        @Schema(description = "When it was seen, if not just now") @Nullable
        Instant at) {
    public Hit {
        if (PublicPart.parse(address, sha256, name).fields().size() + (id == null ? 0 : 1) != 1) {
            throw new InvalidInput("name the canary by exactly one of id, address, sha256 and name");
        }
        source = source == null ? null : Names.parse("source", source);
    }

    PublicPart part() {
        return PublicPart.parse(address, sha256, name);
    }

    Observation observation() {
        return Observation.offChain(
                Trigger.REPORTED,
                "A hit was reported" + (source == null ? "" : " by " + source) + (at == null ? "" : ", seen at " + at)
                        + ".",
                observed == null ? null : new Untrusted("canary.hit.observed", observed));
    }
}
