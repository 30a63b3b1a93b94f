package dev.counterfoil.gate.policy;

import dev.counterfoil.core.policy.BuiltInPolicies;
import dev.counterfoil.core.policy.Policy;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.core.policy.PolicyVersion;
import dev.counterfoil.core.policy.Window;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Operators' policies, with every version kept. The built-in ones are found here too. */
public final class PolicyStore {
    private PolicyStore() {}

    /** The newest version unless one is named. A caller with no operator has only the built-in policies. */
    static Uni<Optional<PolicyVersion>> find(
            SqlClient client, @Nullable Long operator, String name, @Nullable Integer version) {
        Optional<PolicyVersion> builtIn = BuiltInPolicies.named(name);
        if (builtIn.isPresent() || operator == null) {
            return Uni.createFrom().item(builtIn.filter(policy -> version == null || version == policy.version()));
        }
        return Sql.of("""
                        select name, version, document from gate.policy
                        where operator_id = $1 and name = $2 and ($3::int is null or version = $3)
                        order by version desc limit 1""").with(operator, name, version).first(client, PolicyStore::version);
    }

    /** Refuses a name, if there is one, that no policy has. */
    public static Uni<?> require(SqlClient client, long operator, @Nullable String name) {
        return name == null
                ? Uni.createFrom().voidItem()
                : find(client, operator, name, null)
                        .map(found ->
                                found.orElseThrow(() -> Code.INVALID_POLICY.because("policy_name: you have no policy "
                                        + name + "; store it first with PUT /api/gate/policies/" + name)));
    }

    /** The policy followed by the newest version of each that it extends. */
    static Uni<List<PolicyVersion>> lineage(SqlClient client, @Nullable Long operator, PolicyVersion policy) {
        return ancestors(client, operator, new ArrayList<>(List.of(policy)));
    }

    private static Uni<List<PolicyVersion>> ancestors(
            SqlClient client, @Nullable Long operator, List<PolicyVersion> found) {
        String parent = found.get(found.size() - 1).document().parent();
        if (parent.equals(PolicyDocument.NO_PARENT)) {
            return Uni.createFrom().item(found);
        } else if (found.stream().anyMatch(policy -> policy.name().equals(parent))) {
            throw Code.INVALID_POLICY.because("extends: " + parent + " would come to extend itself");
        }
        return find(client, operator, parent, null).chain(next -> {
            found.add(next.orElseThrow(() -> Code.INVALID_POLICY.because(
                    "extends: you have no policy " + parent + "; name one that exists, or \"none\"")));
            return ancestors(client, operator, found);
        });
    }

    /** The newest version of each, by name, the built-in ones among them. */
    static Uni<List<PolicyVersion>> list(SqlClient client, @Nullable Long operator, String after, int limit) {
        return Sql.of("""
                        select distinct on (name collate "C") name, version, document from gate.policy
                        where operator_id = $1 and name collate "C" > $2 order by name collate "C", version desc limit $3""")
                .with(operator, after, limit)
                .list(client, PolicyStore::version)
                .map(stored -> Stream.concat(stored.stream(), BuiltInPolicies.ALL.stream())
                        .filter(policy -> policy.name().compareTo(after) > 0)
                        .sorted((one, other) -> one.name().compareTo(other.name()))
                        .limit(limit)
                        .toList());
    }

    /** Whether any of the operator's policies has a budget over all its agents. */
    static Uni<Boolean> hasSharedCap(SqlClient client, @Nullable Long operator) {
        return Sql.of("""
                        select coalesce(bool_or(shared_cap), false) from (
                            select distinct on (name) shared_cap from gate.policy
                            where operator_id = $1 order by name, version desc) newest""").with(operator).one(client, row -> row.getBoolean(0));
    }

    static Uni<?> append(SqlClient transaction, long operator, PolicyVersion policy) {
        boolean sharedCap =
                new Policy(List.of(policy)).windows().stream().anyMatch(window -> window.per() == Window.Per.OPERATOR);
        return Sql.of("insert into gate.policy values ($1, $2, $3, $4, $5, $6, $7)")
                .with(
                        operator,
                        policy.name(),
                        policy.version(),
                        policy.document().shadow())
                .with(Json.write(policy.document()), Instant.now(), sharedCap)
                .run(transaction);
    }

    private static PolicyVersion version(Row row) {
        return new PolicyVersion(
                row.getString("name"),
                row.getInteger("version"),
                Json.read(Sql.bytes(row, "document"), PolicyDocument.class));
    }
}
