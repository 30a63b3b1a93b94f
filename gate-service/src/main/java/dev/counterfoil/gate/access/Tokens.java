package dev.counterfoil.gate.access;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Issues tokens. */
@Singleton
public class Tokens {
    private final SecureRandom random = new SecureRandom();

    /** What a token may do, and for whom. */
    @RegisterForReflection
    public record Grant(
            Role role,
            @Nullable Long operatorId,
            @Nullable Long agentId,
            @Nullable String label) {}

    /** A new token, shown this once. */
    @RegisterForReflection
    public record Issued(UUID id, Role role, String token) {}

    public Uni<Issued> issue(SqlClient transaction, Grant grant) {
        Secret secret = Secret.generate(grant.role(), random);
        return Sql.of(
                        "insert into access.token (hash, role, operator_id, agent_id, label) values ($1, $2, $3, $4, $5) returning id")
                .with(secret.hash(), grant.role(), grant.operatorId(), grant.agentId(), grant.label())
                .one(transaction, row -> new Issued(row.getUUID("id"), grant.role(), secret.text()));
    }
}
