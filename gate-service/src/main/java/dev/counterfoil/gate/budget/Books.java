package dev.counterfoil.gate.budget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.policy.Window;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The budgets that one transaction has locked and read. Holds made and released here count at once for the checks that
 * follow in the same batch, and are written together by {@link #writes}.
 */
public final class Books {
    private final Map<Scope, Map<Window, Usage>> usage;
    private final Map<UUID, Hold> named = new HashMap<>();
    private final Map<Bytes32, Hold> signers = new HashMap<>();
    private final List<Hold> opened = new ArrayList<>();
    private final List<UUID> released = new ArrayList<>();

    Books(Map<Scope, Map<Window, Usage>> usage) {
        this.usage = usage;
    }

    /** For a window that was asked for when the books were opened. */
    public Usage usage(Spender spender, Window window) {
        return Objects.requireNonNull(
                usage.getOrDefault(spender.scope(window.per()), Map.of()).get(window), "this window was not read");
    }

    /** Reads these holds, as far as they are still open, for {@link #open}. */
    public Uni<?> read(SqlClient transaction, Collection<UUID> holds) {
        return holds.isEmpty()
                ? Uni.createFrom().voidItem()
                : Sql.of("select * from gate.hold where id = any($1)")
                        .with(holds)
                        .list(transaction, Hold::of)
                        .invoke(open -> open.forEach(hold -> named.put(hold.id(), hold)));
    }

    /** Reads the signer's holds for these nonces, each given with its agent, for {@link #signers}. */
    public Uni<?> readSigners(SqlClient transaction, Map<Bytes32, Long> agents) {
        return agents.isEmpty()
                ? Uni.createFrom().voidItem()
                : Sql.of("select * from gate.signers_holds($1, $2)")
                        .with(agents.values(), agents.keySet())
                        .list(transaction, Hold::of)
                        .invoke(open -> open.forEach(hold -> signers.put(hold.nonce(), hold)));
    }

    /** The signer's open hold for this nonce, even one that was made in this batch. */
    public @Nullable Hold signers(@Nullable Bytes32 nonce) {
        return signers.get(nonce);
    }

    public @Nullable Hold open(@Nullable UUID id) {
        return named.get(id);
    }

    public void add(Hold hold) {
        opened.add(hold);
        if (hold.wallet() != null) {
            signers.put(hold.nonce(), hold);
        }
        adjust(hold, known -> known.holding(hold.amount()));
    }

    /** Releases a hold that {@link #open} or {@link #signers} gave. */
    public void release(Hold hold) {
        named.remove(hold.id());
        if (!opened.remove(hold)) {
            released.add(hold.id());
        }
        adjust(hold, known -> known.releasing(hold.amount()));
    }

    private void adjust(Hold hold, UnaryOperator<Usage.Known> change) {
        for (Window.Per per : Window.Per.values()) {
            Map<Window, Usage> windows = usage.get(hold.spender().scope(per));
            if (windows != null) {
                windows.replaceAll((window, used) -> used instanceof Usage.Known known ? change.apply(known) : used);
            }
        }
    }

    /** The statements that store what was done here. */
    public List<Sql> writes() {
        List<Sql> writes = new ArrayList<>();
        if (!released.isEmpty()) {
            writes.add(Sql.of("delete from gate.hold where id = any($1)").with(released));
        }
        if (!opened.isEmpty()) {
            writes.add(Sql.of("""
                            insert into gate.hold select
                                unnest($1::uuid[]), unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::bigint[]),
                                unnest($5::bigint[]), unnest($6::timestamptz[]), unnest($7::boolean[]),
                                unnest($8::bytea[]), unnest($9::bytea[]), unnest($10::bytea[]), unnest($11::bytea[]),
                            unnest($12::boolean[])""")
                    .column(opened, Hold::id)
                    .column(opened, hold -> hold.spender().operatorId())
                    .column(opened, hold -> hold.spender().agentId())
                    .column(opened, hold -> hold.spender().chainId())
                    .column(opened, Hold::amount)
                    .column(opened, Hold::expiresAt)
                    .column(opened, hold -> hold.spender().testnet())
                    .column(opened, hold -> hold.spender().payee())
                    .column(opened, hold -> hold.spender().connection().getBytes(UTF_8))
                    .column(opened, Hold::nonce)
                    .column(opened, Hold::wallet)
                    .column(opened, Hold::binding));
        }
        return writes;
    }
}
