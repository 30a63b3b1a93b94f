package dev.counterfoil.pass.keys;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.pass.PassDefinition;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.signing.VerifyingKey;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.pass.PassConfig;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This replica's private key, and the public keys of every replica, which meet in Postgres. */
@Startup
@Singleton
public class Keys {
    /** Beyond the life of what it signs now, so that a key in use is written about once an hour. */
    private static final Duration SPARE = Duration.ofHours(1);

    private final Pool pool;
    private final Recorder recorder;
    private final @Nullable SigningKey own;

    /** A key's record. */
    @RegisterForReflection
    record Change(String kid, JsonNode jwks, @Nullable UUID byToken) {}

    @RegisterForReflection
    public record Withdrawal(String kid, Instant withdrawnAt) {}

    Keys(Pool pool, Recorders recorders, PassConfig config) {
        this.own = config.shadow() ? null : read(config);
        this.pool = pool;
        this.recorder = recorders.of("pass");
    }

    private static SigningKey read(PassConfig config) {
        if (config.key().isPresent() == config.keyFile().isPresent()) {
            throw new InvalidInput("set one of COUNTERFOIL_PASS_KEY_FILE and COUNTERFOIL_PASS_KEY; `openssl genpkey"
                    + " -algorithm ed25519` makes a key. COUNTERFOIL_PASS_SHADOW=true runs without one");
        }
        String source = config.keyFile().orElse("COUNTERFOIL_PASS_KEY");
        try {
            return SigningKey.fromPem(
                    config.key().isPresent() ? config.key().get() : Files.readString(Path.of(source)));
        } catch (IOException e) {
            // Not named, in case the key itself was put where its file's name belongs.
            throw new InvalidInput("COUNTERFOIL_PASS_KEY_FILE: cannot read that file ("
                    + e.getClass().getSimpleName() + ")");
        } catch (InvalidInput e) {
            throw e.in(source);
        }
    }

    public boolean inShadow() {
        return own == null;
    }

    /** The key to sign with, which is published from now until what it signs has expired; null in shadow. Blocks. */
    public @Nullable SigningKey forSigning() {
        if (own == null) {
            return null;
        }
        VerifyingKey key = own.verifyingKey();
        Optional<Row> known = Session.await(
                Sql.of("select * from pass.key where kid = $1").with(key.id()).first(pool, row -> row));
        if (known.isPresent() && known.get().getValue("withdrawn_at") != null) {
            throw Code.UNAVAILABLE.because("the signing key was withdrawn; start the service with a new one");
        }
        Instant needed = Instant.now().plus(PassDefinition.VALID_FOR).plus(SPARE);
        if (known.isEmpty() || Sql.time(known.get(), "published_until").isBefore(needed)) {
            Sql publish = Sql.of("""
                            insert into pass.key as k values ($1, $2, $3)
                            on conflict (kid) do update set published_until = greatest(k.published_until, $3)""").with(key.id(), key.bytes(), needed.plus(SPARE));
            Session.await(recorder.edit(transaction -> publish.run(transaction)
                    .map(rows -> known.isEmpty()
                            ? Outcome.of(rows, entry("pass_key", key, null))
                            : Outcome.unrecorded(rows))));
        }
        return own;
    }

    Uni<KeySet> published() {
        return Sql.of("select * from pass.key where withdrawn_at is not null or published_until > $1 order by kid")
                .with(Instant.now())
                .list(pool, row -> row)
                .map(rows -> {
                    Map<String, VerifyingKey> keys = new LinkedHashMap<>();
                    if (own != null) {
                        keys.put(own.verifyingKey().id(), own.verifyingKey());
                    }
                    for (Row row : rows) {
                        if (row.getValue("withdrawn_at") == null) {
                            keys.put(row.getString("kid"), key(row));
                        } else {
                            keys.remove(row.getString("kid"));
                        }
                    }
                    return new KeySet(List.copyOf(keys.values()));
                });
    }

    /** For good. Repeating it changes nothing. */
    Uni<Withdrawal> withdraw(String kid, Caller admin) {
        return recorder.edit(transaction -> Sql.of("select * from pass.key where kid = $1 for no key update")
                .with(kid.matches("[\\w-]{43}") ? kid : "")
                .first(transaction, row -> row)
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because(
                        "kid: there is no such key; /.well-known/afg-pass-keys.json lists them")))
                .chain(row -> {
                    if (row.getValue("withdrawn_at") != null) {
                        return Uni.createFrom()
                                .item(Outcome.unrecorded(new Withdrawal(kid, Sql.time(row, "withdrawn_at"))));
                    }
                    var withdrawal = new Withdrawal(kid, Instant.now().truncatedTo(ChronoUnit.SECONDS));
                    return Sql.of("update pass.key set withdrawn_at = $2 where kid = $1")
                            .with(kid, withdrawal.withdrawnAt())
                            .run(transaction)
                            .replaceWith(
                                    Outcome.of(withdrawal, entry("pass_key_withdrawal", key(row), admin.tokenId())));
                }));
    }

    private static VerifyingKey key(Row row) {
        return VerifyingKey.of(Sql.bytes(row, "public_key"));
    }

    private Entry entry(String kind, VerifyingKey key, @Nullable UUID byToken) {
        return new Entry(
                recorder.newId(Instant.now()),
                new Entry.Kind(kind, 1),
                new Entry.Filing(null, "key:" + key.id(), null),
                List.of(),
                new Change(key.id(), new KeySet(List.of(key)).json(), byToken));
    }
}
