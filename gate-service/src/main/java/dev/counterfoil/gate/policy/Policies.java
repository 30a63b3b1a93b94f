package dev.counterfoil.gate.policy;

import dev.counterfoil.core.policy.BuiltInPolicies;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.core.policy.PolicyVersion;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Compiled policies. A warm call reads only memory. */
@Singleton
public class Policies {
    /** Notified with an operator's id when it stores a policy, which others of its policies may extend. */
    static final String CHANGED = "policy";

    static final String INLINE = "inline";

    private static final int LARGEST_INLINE = 65_536;
    private static final int LARGEST_ANONYMOUS = 4096;

    private final Pool pool;
    private final LiveCache<Key, Compiled> compiled;

    private record Key(@Nullable Long operator, String name) {}

    Policies(Pool pool, Notifications notifications) {
        this.pool = pool;
        this.compiled = new LiveCache<>(notifications, 20_000, this::load);
        notifications.on(
                CHANGED, id -> compiled.dropIf((key, policy) -> Long.valueOf(id).equals(key.operator())));
    }

    /** The policy that applies unless the caller names another. */
    public static String nameFor(Agent agent) {
        return agent instanceof Agent.Enrolled enrolled && enrolled.policyName() != null
                ? enrolled.policyName()
                : BuiltInPolicies.RECOMMENDED;
    }

    public Uni<Compiled> named(@Nullable Long operator, String name) {
        return compiled.get(new Key(operator, name));
    }

    /** Each is stored for good with its check's record, so it has to be small. */
    public Uni<Compiled> inline(@Nullable Long operator, PolicyDocument document) {
        int largest = operator == null ? LARGEST_ANONYMOUS : LARGEST_INLINE;
        if (Json.write(document).length > largest) {
            throw new InvalidInput(
                            "one sent with a check is at most " + largest + " bytes; store it and use policy_name")
                    .in("policy");
        }
        return PolicyStore.lineage(pool, operator, new PolicyVersion(INLINE, 0, document))
                .map(lineage -> Compiled.of(lineage, false));
    }

    private Uni<Compiled> load(Key key) {
        return PolicyStore.find(pool, key.operator(), key.name(), null)
                .map(found -> found.orElseThrow(() -> unknown(key.name())))
                .chain(policy -> PolicyStore.lineage(pool, key.operator(), policy))
                .chain(lineage ->
                        PolicyStore.hasSharedCap(pool, key.operator()).map(shared -> Compiled.of(lineage, shared)));
    }

    static Problem unknown(String name) {
        return Code.NOT_FOUND.because(
                "policy_name: you have no such policy as " + name + "; GET /api/gate/policies lists yours");
    }
}
