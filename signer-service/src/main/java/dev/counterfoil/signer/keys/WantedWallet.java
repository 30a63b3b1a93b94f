package dev.counterfoil.signer.keys;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A wallet as an operator asks for it. */
@RegisterForReflection
public record WantedWallet(
        @Schema(required = true, description = "An enrolled name")
        String agent,

        @Schema(description = "How many different operator tokens must approve a warned payment; 1 at first") @Nullable
        Integer approvals,

        @Schema(description = "A version 3 keystore file to import. Left out, a key is made") @Nullable
        JsonNode keystore,

        @Schema(description = "That file's") @Nullable String password) {
    private static final int MOST_APPROVALS = 10;

    public WantedWallet {
        agent = Names.parse("agent", Json.required(agent, "agent"));
        keystore = keystore == null || keystore.isNull() ? null : keystore;
        if (approvals != null && (approvals < 1 || approvals > MOST_APPROVALS)) {
            throw new InvalidInput("expected 1 to " + MOST_APPROVALS).in("approvals");
        } else if ((keystore == null) != (password == null)) {
            throw new InvalidInput("give both keystore and password, or neither");
        }
    }

    @Override
    public String toString() {
        return "[a wallet for " + agent + "]";
    }
}
