package dev.counterfoil.canary.plants;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.canary.fires.Fire;
import dev.counterfoil.core.canary.Digest;
import dev.counterfoil.core.canary.Kind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A canary as its operator sees it.
 *
 * @param firedAt when it first fired; a test does not count
 * @param chains empty unless it has an address and is in use
 * @param fires the newest, tests among them; left out of lists, as is {@code noise}
 */
@RegisterForReflection(ignoreNested = false)
public record Canary(
        UUID id,
        Kind kind,
        String label,
        @Nullable Address address,
        @Nullable Digest sha256,
        @Nullable String name,
        @Nullable String pauseAgent,
        State state,
        Instant plantedAt,
        @Nullable Instant firedAt,
        @Nullable Instant retiredAt,
        List<OnChain> chains,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Fire> fires,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Fire> noise) {
    /** The first of these that applies. */
    public enum State {
        RETIRED,
        FIRED,
        NOT_CHECKED,
        ARMED
    }

    /**
     * How far it has been read on one chain.
     *
     * @param notChecked why its silence there means nothing at present; null while it does
     */
    public record OnChain(
            long chainId,
            @Nullable Long sinceBlock,
            @Nullable Long block,
            @Nullable Instant checkedAt,
            @Nullable String notChecked) {}

    static Canary of(Row row, List<OnChain> chains, @Nullable List<Fire> fires, @Nullable List<Fire> noise) {
        String sha256 = row.getString("sha256");
        return new Canary(
                row.getUUID("id"),
                Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                row.getString("label"),
                Sql.nullable(row, "address", Sql::address),
                sha256 == null ? null : new Digest(sha256),
                row.getString("name"),
                row.getString("agent"),
                state(row, chains),
                Sql.time(row, "planted_at"),
                Sql.nullable(row, "fired_at", Sql::time),
                Sql.nullable(row, "retired_at", Sql::time),
                chains,
                fires,
                noise);
    }

    private static State state(Row row, List<OnChain> chains) {
        if (row.getValue("retired_at") != null) {
            return State.RETIRED;
        } else if (row.getValue("fired_at") != null) {
            return State.FIRED;
        }
        return chains.stream().anyMatch(chain -> chain.notChecked != null) ? State.NOT_CHECKED : State.ARMED;
    }
}
