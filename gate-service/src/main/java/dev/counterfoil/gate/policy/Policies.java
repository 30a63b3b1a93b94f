package dev.counterfoil.gate.policy;

import dev.counterfoil.core.policy.BuiltInPolicies;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.core.policy.PolicyVersion;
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

    public Uni<Compiled> inline(@Nullable Long operator, PolicyDocument document) {
        return PolicyStore.lineage(pool, operator, new PolicyVersion(INLINE, 0, document))
                .map(Compiled::of);
    }

    private Uni<Compiled> load(Key key) {
        return PolicyStore.find(pool, key.operator(), key.name(), null)
                .map(found -> found.orElseThrow(() -> unknown(key.name())))
                .chain(policy -> PolicyStore.lineage(pool, key.operator(), policy))
                .map(Compiled::of);
    }

    static Problem unknown(String name) {
        return Code.NOT_FOUND.because(
                "policy_name: you have no such policy as " + name + "; GET /api/gate/policies lists yours");
    }
}
