package dev.counterfoil.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.Credentials;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.database.Database;
import java.util.Optional;

/** The admin and operator tokens that a data folder keeps. */
final class FirstTokens {
    private static final String OPERATOR = "default";

    private FirstTokens() {}

    /** Keeps the tokens that this database issued, even revoked ones: a restart must not undo a revocation. */
    static Credentials keptOrMade(Optional<Credentials> saved, Database database, String url) {
        return saved.filter(kept -> database.issued(new Secret(kept.adminToken())))
                .map(kept -> new Credentials(url, kept.adminToken(), kept.operatorToken(), null))
                .orElseGet(() -> {
                    String admin = database.createAdminToken("serve").text();
                    JsonNode operator = operatorToken(new Api(url, admin));
                    return new Credentials(url, admin, operator.path("token").asText(), null);
                });
    }

    private static JsonNode operatorToken(Api admin) {
        try {
            return admin.post("/api/operators", Api.object().put("name", OPERATOR));
        } catch (InvalidInput exists) {
            // The file was lost, or an earlier run was cut short. The operator's agents and records are still there.
            return admin.post(
                    "/api/tokens", Api.object().put("role", "operator").put("operator", OPERATOR));
        }
    }
}
