package dev.counterfoil.blast.ask;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.blast.BlastConfig;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Bounds what measuring on demand takes of the node and the database. Calls block. */
@Singleton
class Admission {
    private static final int MOST_WAITING = 32;
    private static final int WAIT_SECONDS = 5;
    private static final int HOUR_SECONDS = 3600;

    /** Several times an ordinary measurement. It binds only when wallets with very many allowances are asked about. */
    private static final long BYTES_PER_WALLET = 10_000;

    private static final String SPEND = """
            update blast.anonymous_use set hour = date_trunc('hour', now(), 'UTC'),
                wallets = $1 + case when hour = date_trunc('hour', now(), 'UTC') then wallets else 0 end,
                bytes = case when hour = date_trunc('hour', now(), 'UTC') then bytes else 0 end
            where $1::bigint <= $2::bigint
              and (hour <> date_trunc('hour', now(), 'UTC') or (wallets + $1 <= $2 and bytes < $3))""";

    private final Semaphore anonymousTurns = new Semaphore(4, true);
    private final Semaphore tokenTurns = new Semaphore(8, true);
    private final Pool pool;
    private final long walletsPerHour;

    Admission(Pool pool, BlastConfig config) {
        this.pool = pool;
        this.walletsPerHour = config.anonymousWalletsPerHour();
    }

    /** Callers with a token have turns of their own, which no stranger can take. */
    <T> T inTurn(boolean anonymous, Supplier<T> work) {
        Semaphore turns = anonymous ? anonymousTurns : tokenTurns;
        try {
            if (turns.getQueueLength() >= MOST_WAITING || !turns.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw Code.OVERLOADED.because("too many wallets are being measured; try again");
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw Code.UNAVAILABLE.because("the service is stopping; ask again");
        }
        try {
            return work.get();
        } finally {
            turns.release();
        }
    }

    /** Takes from the hour's allowance, which all anonymous callers of all replicas share, or refuses. */
    void spend(long wallets) {
        if (await(Sql.of(SPEND)
                        .with(wallets, walletsPerHour, walletsPerHour * BYTES_PER_WALLET)
                        .run(pool))
                == 0) {
            throw Code.RATE_LIMITED
                    .because("anonymous callers have used this hour's " + walletsPerHour
                            + " measurements (counterfoil.blast.anonymous-wallets-per-hour); wait, or send a token")
                    .retryAfter(HOUR_SECONDS - Instant.now().getEpochSecond() % HOUR_SECONDS);
        }
    }

    void stored(long bytes) {
        await(Sql.of("update blast.anonymous_use set bytes = bytes + $1")
                .with(bytes)
                .run(pool));
    }
}
