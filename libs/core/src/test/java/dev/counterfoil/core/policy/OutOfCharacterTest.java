package dev.counterfoil.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Measurement;
import org.junit.jupiter.api.Test;

class OutOfCharacterTest {
    private final Scene scene = new Scene();
    private final Policy recommended = Scene.builtIn("recommended");

    private static Policy at(String fields) {
        return Scene.policy(
                "{'extends': 'none', 'constraints': [{'type': 'counterfoil.out_of_character'" + fields + "}]}");
    }

    @Test
    void eachLineFailsFromItsOwnScore() {
        assertThat(scene.scoring("0.89").says("5", at(", 'level': 'notable'"))).isEqualTo("ALLOW");
        assertThat(scene.scoring("0.90").says("5", at(", 'level': 'notable'"))).isEqualTo("BLOCK out_of_character");
        assertThat(scene.scoring("1.39").says("5", at(", 'level': 'major'"))).isEqualTo("ALLOW");
        assertThat(scene.scoring("1.40").says("5", at(", 'level': 'major'"))).isEqualTo("BLOCK out_of_character");
        assertThat(scene.says("5", at(""))).isEqualTo("BLOCK unresolved_constraint");
        assertThat(scene.says("5", at(", 'level': 'none'"))).isEqualTo("BLOCK unresolved_constraint");
    }

    @Test
    void recommendedWarnsAtMajorAndNeverForWantOfAScore() {
        assertThat(scene.scoring("1.39").says("5", recommended)).isEqualTo("ALLOW");
        assertThat(scene.scoring("1.40").says("5", recommended)).isEqualTo("WARN out_of_character");
        assertThat(scene.unscored().says("5", recommended)).isEqualTo("ALLOW");
        scene.pattern = new Measurement.NotMeasured<>("still being read");
        assertThat(scene.says("5", recommended)).isEqualTo("LOG pattern_not_measured");
    }

    @Test
    void anUnscoredPaymentPassesOnlyIfThePolicySaysSoAndTheHistoryIsComplete() {
        Policy lenient = at(", 'level': 'major', 'allow_unscored': true");
        assertThat(scene.unscored().says("5", at(", 'level': 'major'"))).isEqualTo("BLOCK pattern_not_measured");
        assertThat(scene.says("5", lenient)).isEqualTo("ALLOW");
        scene.historyComplete = false;
        assertThat(scene.says("5", lenient)).isEqualTo("BLOCK pattern_not_measured");
        assertThat(scene.scoring("2.00").pay("5", lenient).reasons().get(0).detail())
                .endsWith("which is major: a burst (only part of its history is indexed)");
    }
}
