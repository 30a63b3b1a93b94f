package dev.counterfoil.platform.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Admits callers with no token at a limited rate per client address, counted by each replica for itself. */
@Singleton
class AnonymousLimit {
    @ConfigMapping(prefix = "counterfoil.anonymous")
    public interface Config {
        /** Whether callers with no token may read public measurements and try the Gate. */
        @WithDefault("true")
        boolean enabled();

        /** Requests a second from one client address. */
        @WithDefault("10")
        int rate();

        /** Requests that one client address may send at once. */
        @WithDefault("100")
        int burst();

        /** Known to the portal, whose visitors then each have an allowance of their own. */
        Optional<String> portalSecret();
    }

    private final Config config;

    /** Per client, the time at which its allowance is whole again (the generic cell rate algorithm). */
    private final Cache<String, AtomicLong> restoredAt =
            Caffeine.newBuilder().maximumSize(100_000).build();

    AnonymousLimit(Config config) {
        this.config = config;
    }

    boolean enabled() {
        return config.enabled();
    }

    String clientOf(HttpServerRequest request) {
        String[] vouched = Objects.requireNonNullElse(request.getHeader("Counterfoil-Visitor"), "")
                .split(" ", 2);
        boolean byPortal = vouched.length == 2
                && config.portalSecret()
                        .filter(secret -> MessageDigest.isEqual(secret.getBytes(UTF_8), vouched[0].getBytes(UTF_8)))
                        .isPresent();
        return byPortal ? vouched[1] : request.remoteAddress().hostAddress();
    }

    Uni<Caller> admit(String client) {
        if (!config.enabled()) {
            return Uni.createFrom()
                    .failure(Code.UNAUTHENTICATED.because(
                            "anonymous access is switched off; send Authorization: Bearer TOKEN"));
        }
        long now = System.nanoTime();
        long cost = TimeUnit.SECONDS.toNanos(1) / config.rate();
        long allowance = cost * config.burst();
        long before = restoredAt
                .get(client, unused -> new AtomicLong(now))
                .getAndUpdate(at -> at - now >= allowance ? at : Math.max(at, now) + cost);
        return before - now < allowance
                ? Uni.createFrom().item(Caller.ANONYMOUS)
                : Uni.createFrom()
                        .failure(Code.RATE_LIMITED.because("anonymous callers get " + config.rate()
                                + " requests a second; slow down, or send a token"));
    }
}
