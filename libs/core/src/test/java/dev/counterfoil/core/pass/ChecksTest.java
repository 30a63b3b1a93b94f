package dev.counterfoil.core.pass;

import static dev.counterfoil.core.pass.Scene.FREE;
import static dev.counterfoil.core.pass.Scene.FROZEN;
import static dev.counterfoil.core.pass.Scene.NOW;
import static dev.counterfoil.core.pass.Scene.SECOND;
import static dev.counterfoil.core.pass.Scene.WALLET;
import static dev.counterfoil.core.pass.Scene.daysAgo;
import static dev.counterfoil.core.pass.Scene.read;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.pass.Conduct.Pattern;
import dev.counterfoil.core.pass.Conduct.Payment;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ChecksTest {
    private static final String ENDORSEMENT = "(?i)safe|verified|trust";

    private static List<String> notHeld(Consumer<Scene> change) {
        var scene = new Scene();
        change.accept(scene);
        return scene.checks().stream()
                .filter(check -> !check.isHeld())
                .map(Check::outcome)
                .toList();
    }

    @Test
    void eachFaultFailsItsOwnCheckAndNoOther() {
        assertThat(notHeld(scene -> {})).isEmpty();
        assertThat(notHeld(scene -> scene.level = read(6, ZERO))).containsExactly("level failed");
        assertThat(notHeld(scene -> scene.openIncidents = 1)).containsExactly("no_open_incident failed");
        assertThat(notHeld(scene -> scene.newest = new Payment(daysAgo(30), Pattern.IN_CHARACTER, false)))
                .containsExactly("recent_payment failed");
        assertThat(notHeld(scene -> scene.newest = new Payment(NOW, Pattern.OUT_OF_CHARACTER, false)))
                .containsExactly("newest_payment_in_character failed");
        assertThat(notHeld(scene -> scene.freezes.put(SECOND, read(FROZEN, ZERO))))
                .containsExactly("no_freeze failed");
        assertThat(notHeld(scene -> scene.approvals.put(SECOND, read(1, ZERO))))
                .containsExactly("no_unlimited_approval failed");
        assertThat(notHeld(scene -> scene.incidentAt = daysAgo(89))).containsExactly("no_recent_incident failed");
        assertThat(notHeld(scene -> scene.outOfCharacterAt = daysAgo(29))).containsExactly("month_in_character failed");
    }

    @Test
    void oldTroubleIsForgotten() {
        assertThat(notHeld(scene -> scene.incidentAt = daysAgo(90))).isEmpty();
        assertThat(notHeld(scene -> scene.outOfCharacterAt = daysAgo(30))).isEmpty();
    }

    @Test
    void aBuyerOfARegistrationGetsNoCreditForTheSellersPayment() {
        assertThat(notHeld(scene -> scene.newest = new Payment(NOW, Pattern.IN_CHARACTER, true)))
                .containsExactly("recent_payment failed");
    }

    @Test
    void aStaleSourceLeavesItsChecksNotChecked() {
        assertThat(notHeld(scene -> scene.indexedAt = NOW.minusSeconds(299))).isEmpty();
        assertThat(notHeld(scene -> scene.indexedAt = NOW.minusSeconds(300)))
                .hasSize(8)
                .allMatch(each -> each.endsWith("not_checked"));
        assertThat(notHeld(scene -> scene.watchedAt = NOW.minusSeconds(900)))
                .hasSize(5)
                .allMatch(each -> each.endsWith("not_checked"));
        assertThat(notHeld(scene -> scene.level = read(9, Duration.ofHours(3)))).containsExactly("level not_checked");
        assertThat(notHeld(scene -> scene.freezes.put(WALLET, read(FREE, Duration.ofHours(3)))))
                .containsExactly("no_freeze not_checked");
        assertThat(notHeld(scene -> scene.approvals.put(WALLET, read(0, Duration.ofHours(13)))))
                .containsExactly("no_unlimited_approval not_checked");
    }

    @Test
    void whatWasNotSeenIsNotTakenAsAbsent() {
        assertThat(notHeld(scene -> scene.since = daysAgo(89))).containsExactly("no_recent_incident not_checked");
        assertThat(notHeld(scene -> scene.freezes.clear())).containsExactly("no_freeze not_checked");
        assertThat(notHeld(scene -> scene.freezes.put(SECOND, new Measurement.NotMeasured<>("down"))))
                .containsExactly("no_freeze not_checked");
        assertThat(notHeld(scene -> scene.newest = new Payment(NOW, Pattern.UNSCORED, false)))
                .containsExactly("newest_payment_in_character not_checked", "month_in_character not_checked");
    }

    @Test
    void aPaymentThatIsNotInDollarsIsNamedAsTheReason() {
        var scene = new Scene();
        scene.newest = new Payment(NOW, Pattern.NOT_IN_DOLLARS, false);
        assertThat(scene.checks().stream().filter(check -> !check.isHeld()))
                .hasSize(2)
                .allMatch(check -> check.detail().contains("not a dollar"));
    }

    @Test
    void oneFrozenWalletFailsThoughAnotherIsUnread() {
        assertThat(notHeld(scene -> scene.freezes.putAll(
                        Map.of(WALLET, new Measurement.NotMeasured<>("down"), SECOND, read(FROZEN, ZERO)))))
                .containsExactly("no_freeze failed");
    }

    @Test
    void noResultChangesBeforeTheNextTurn() {
        var random = new Random(1);
        for (int i = 0; i < 300; i++) {
            Scene scene = Scene.random(random);
            Instant at = NOW;
            for (boolean last = false; !last; ) {
                Optional<Instant> turn = Checks.nextTurn(scene.evidence(), at);
                Instant until = turn.orElse(at.plus(Duration.ofDays(1000)));
                assertThat(scene.resultsAt(until.minusNanos(1))).isEqualTo(scene.resultsAt(at));
                at = until;
                last = turn.isEmpty();
            }
        }
    }

    @Test
    void everyCheckCanEndEachWayInASentenceThatEndorsesNobody() {
        var random = new Random(2);
        Set<String> outcomes = new HashSet<>();
        for (int i = 0; i < 2000; i++) {
            Scene scene = Scene.random(random);
            scene.watchedAt = NOW.minusSeconds(random.nextInt(1000));
            scene.indexedAt = NOW.minusSeconds(random.nextInt(310));
            for (Check check : scene.checks()) {
                outcomes.add(check.outcome());
                assertThat(check.detail()).endsWith(".").doesNotContainPattern(ENDORSEMENT);
            }
        }
        assertThat(outcomes).hasSize(8 * 3);
    }

    @Test
    void theDefinitionStatesTheThresholdsAndChecksInTheCodeAndEndorsesNobody() throws Exception {
        JsonNode document;
        try (var json = getClass().getResourceAsStream("/definitions/" + PassDefinition.ID + ".json")) {
            document = Json.MAPPER.readTree(json);
        }
        ObjectNode stated = document.withObject("/thresholds")
                .deepCopy()
                .put("id", document.path("id").asText());

        assertThat(stated).hasSameSizeAs(PassDefinition.class.getFields());
        for (Field field : PassDefinition.class.getFields()) {
            assertThat(stated.path(field.getName().toLowerCase(Locale.ROOT)).asText())
                    .isEqualTo(field.get(null).toString());
        }
        for (Check.Code code : Check.Code.values()) {
            assertThat(document.path("method").toString())
                    .contains('"' + code.name().toLowerCase(Locale.ROOT) + ": ");
        }
        assertThat(document.toString()).doesNotContainPattern(ENDORSEMENT);
        assertThat(Files.readString(Path.of(System.getProperty("counterfoil.home"), "docs/pass.md")))
                .doesNotContainPattern(ENDORSEMENT);
    }
}
