package dev.counterfoil.canary.plants;

import dev.counterfoil.core.canary.Digest;
import dev.counterfoil.core.canary.Kind;
import dev.counterfoil.core.canary.PublicPart;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A decoy to watch, by its public part. */
@RegisterForReflection(targets = {NewCanary.class, Kind.class, Digest.class})
public record NewCanary(
        @Schema(required = true) Kind kind,

        @Schema(required = true, description = "Where it is planted, in your own words; alerts repeat it")
        String label,

        @Nullable Account address,
        @Nullable Digest sha256,
        @Nullable String name,

        @Schema(description = "An enrolled agent to pause when it fires") @Nullable
        String pauseAgent) {
    private static final int LONGEST_LABEL = 200;

    public NewCanary {
        Json.required(kind, "kind").require(PublicPart.parse(address, sha256, name));
        if (Json.required(label, "label").length() > LONGEST_LABEL) {
            throw new InvalidInput("a label is at most " + LONGEST_LABEL + " characters").in("label");
        }
        label = Names.note("label", label);
        pauseAgent = pauseAgent == null ? null : Names.parse("pause_agent", pauseAgent);
    }

    PublicPart part() {
        return PublicPart.parse(address, sha256, name);
    }
}
