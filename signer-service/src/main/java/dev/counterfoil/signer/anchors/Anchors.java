package dev.counterfoil.signer.anchors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Peer;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import dev.counterfoil.signer.SignerConfig;
import dev.counterfoil.signer.keys.Key;
import dev.counterfoil.signer.keys.Keystore;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Posts the log's checkpoint to a chain, from a wallet that does nothing else. Calls block. */
@Singleton
class Anchors {
    private static final Entry.Kind KIND = new Entry.Kind("anchor.signed", 1);
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Duration GLANCE = Duration.ofMillis(500);
    private static final long GWEI = 1_000_000_000;
    private static final int LONGEST_CHECKPOINT = 4096;
    private static final long MOST_GAS = 5_000_000;

    private final Pool pool;
    private final Keystore keystore;
    private final Recorder recorder;
    private final Peer ledger;
    private final long highestGasPrice;

    /** A checkpoint in a mined transaction. */
    @RegisterForReflection
    public record Anchored(long chain, Address wallet, Bytes32 txHash, String checkpoint) {}

    Anchors(Pool pool, Keystore keystore, Recorders recorders, Vertx vertx, SignerConfig config) {
        this.pool = pool;
        this.keystore = keystore;
        this.recorder = recorders.of("signer");
        this.ledger = new Peer(vertx, "the ledger", config.ledgerUrl(), PATIENCE);
        this.highestGasPrice = config.highestGasGwei() * GWEI;
    }

    /** The signer fetches the checkpoint itself, so that no caller chooses what is signed. */
    synchronized Anchored post(Chain chain, Secret admin) {
        Note note = checkpoint(admin);
        Key key = keyOf(Checkpoint.unchecked(note).origin());
        Rpc node = chain.rpc();
        try {
            // The nonce of the next to be mined, so that one which is stuck is replaced.
            long nonce = await(node.nonces(List.of(key.address()), Rpc.LATEST, Priority.HEAD))
                    .get(0);
            long price = Math.min(await(node.gasPrice(Priority.HEAD)), Long.MAX_VALUE / 5) * 5 / 4;
            long gas = await(
                    node.estimateGas(key.address(), key.address(), note.signed().getBytes(UTF_8), Priority.HEAD));
            if (price > highestGasPrice || gas > MOST_GAS) {
                throw Code.UNAVAILABLE.because(
                        "gas costs more than COUNTERFOIL_SIGNER_HIGHEST_GAS_GWEI allows; try later");
            }
            byte[] transaction = key.signAnchor(chain.profile().id(), nonce, price, gas * 6 / 5, note);
            var anchored = new Anchored(
                    chain.profile().id(), key.address(), Bytes32.of(Hashes.keccak256(transaction)), note.signed());
            record(anchored);
            await(node.send(transaction, Priority.HEAD));
            awaitMined(node, anchored.txHash());
            return anchored;
        } catch (RpcFailure failure) {
            throw Code.UPSTREAM_FAILED.because(
                    "the anchor was not sent (%s). The wallet %s needs gas money on %s, and no earlier anchor may be waiting"
                            .formatted(
                                    failure.getMessage(),
                                    key.address().checksummed(),
                                    chain.profile().name()));
        }
    }

    private Note checkpoint(Secret admin) {
        Peer.Reply reply =
                await(ledger.send(HttpMethod.GET, "/log/checkpoint", Map.of("authorization", admin.text()), null));
        if (reply.status() != 200 || reply.body().length() > LONGEST_CHECKPOINT) {
            throw Code.UNAVAILABLE.because("the ledger gave no checkpoint (HTTP " + reply.status() + ")");
        }
        return new Note(reply.body().toString(UTF_8));
    }

    /** Each origin has its own, so that a wallet's transactions are exactly one log's anchors. */
    private Key keyOf(String origin) {
        Supplier<Optional<Address>> stored =
                () -> await(Sql.of("select address from pay.anchor_wallet where origin = $1")
                        .with(origin)
                        .first(pool, row -> Sql.address(row, "address")));
        if (stored.get().isEmpty()) {
            await(Sql.of("insert into pay.anchor_wallet values ($1, $2) on conflict do nothing")
                    .with(origin, await(keystore.keep(keystore.generate())).address())
                    .run(pool));
        }
        return await(keystore.key(stored.get().orElseThrow()));
    }

    /** Before it is sent, so that the wallet never has a transaction that we cannot name. */
    private void record(Anchored anchor) {
        var entry = new Entry(
                recorder.newId(Instant.now()), KIND, new Entry.Filing(null, "anchor", null), List.of(), anchor);
        await(recorder.edit(transaction -> Sql.of("insert into pay.anchor values ($1, $2, $3) on conflict do nothing")
                .with(anchor.wallet(), anchor.chain(), anchor.txHash())
                .run(transaction)
                .replaceWith(Outcome.of(anchor, entry))));
    }

    private static void awaitMined(Rpc node, Bytes32 hash) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (await(node.receipt(hash, Priority.HEAD)).isEmpty()) {
            if (Instant.now().isAfter(deadline)) {
                throw Code.OUTCOME_UNKNOWN.because("the anchor " + hash + " was sent, and is not mined yet");
            }
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    private static <T> T await(Uni<T> answer) {
        return Session.await(answer);
    }
}
