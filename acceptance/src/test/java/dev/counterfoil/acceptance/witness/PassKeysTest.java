package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.PASS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.devnet.Wallet;
import java.security.SecureRandom;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PassKeysTest extends PassStory {
    private static final String KEYS = "/.well-known/afg-pass-keys.json";

    @Test
    void keysRotateUnderLivePassesAndAWithdrawnKeysPassesAreReplaced() {
        var next = SigningKey.generate(new SecureRandom());
        String kid = next.verifyingKey().id();
        try (Service replica = world.replica(PASS, Map.of("COUNTERFOIL_PASS_KEY", new String(next.pem(), UTF_8)))) {
            enrol("early", withHabit(chain.wallet()));
            Wallet late = withHabit(chain.wallet());
            JsonNode early = holding(operator(PASS), "early");
            Api second = new Api(replica.awaitReady().url(), operator.token());

            // Both replicas run, each with its own key.
            second.as(world.adminToken).post("/api/pass/run", "").ok();
            admin(PASS).post("/api/pass/run", "").ok();
            assertThat(id(holding(second, "early"))).isEqualTo(id(early));
            assertThat(anonymous(PASS).get(KEYS).ok().findValuesAsText("kid"))
                    .contains(kid, world.passKey.verifyingKey().id())
                    .containsExactlyInAnyOrderElementsOf(second.get(KEYS).ok().findValuesAsText("kid"));

            world.kill(PASS);
            assertThat(jose(second.url(), early.path("jws").asText()).exitCode())
                    .isZero();
            enrol("late", late);
            JsonNode doomed = holding(second, "late");

            second.as(world.adminToken)
                    .send("DELETE", "/api/pass/keys/" + kid, "")
                    .ok();

            assertThat(second.get(KEYS).body()).doesNotContain(kid);
            assertThat(second.get("/api/pass?agent=late").ok().path("state").asText())
                    .isEqualTo("revoked");
            second.get("/api/pass/revocations").refused(503, "withdrawn");
            JsonNode replaced = holding(operator(PASS), "late");
            assertThat(jose(second.url(), replaced.path("jws").asText()).exitCode())
                    .isZero();
            assertThat(revoked(operator(PASS), doomed)).contains("key_withdrawn");
        }
    }

    @Test
    void withoutAKeyItRunsOnlyInShadowAndSignsNothing() {
        world.kill(PASS);
        try (Service keyless = world.replica(PASS, Map.of("COUNTERFOIL_PASS_KEY", ""));
                Service shadow =
                        world.replica(PASS, Map.of("COUNTERFOIL_PASS_KEY", "", "COUNTERFOIL_PASS_SHADOW", "true"))) {
            enrol("shopper", withHabit(chain.wallet()));
            assertThat(keyless.process().exitCode()).isOne();
            assertThat(keyless.process().toString()).contains("COUNTERFOIL_PASS_KEY_FILE");
            Api asker = new Api(shadow.awaitReady().url(), operator.token());

            assertThat(holding(asker, "shopper").path("jws").isNull()).isTrue();
            assertThat(asker.get("/api/pass/badge.svg?agent=shopper").body()).contains("shadow, unsigned", "#6e7781");
        }
        await(operator(PASS), "shopper", pass -> pass.hasNonNull("jws"));
    }
}
