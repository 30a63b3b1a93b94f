package dev.counterfoil.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BuiltInPoliciesTest {
    private static final Policy RECOMMENDED = Scene.builtIn("recommended");

    private final Scene scene = new Scene();

    @Test
    void eachIsUnderstoodInFullAndAllowsARoutinePayment() {
        for (PolicyVersion policy : BuiltInPolicies.ALL) {
            policy.document().validate();
            assertThat(scene.says("5", Scene.builtIn(policy.name()))).isEqualTo("ALLOW");
        }
    }

    @Test
    void recommendedBlocksAFrozenSweeperOrLookAlikePayeeAtAnySizeAndGivesEveryReason() {
        scene.frozen = scene.sweeper = scene.lookAlike = scene.neverPaid = scene.newSize = true;
        assertThat(scene.says("0.001", RECOMMENDED)).isEqualTo("BLOCK frozen sweeper look_alike new_payee_size");
    }

    @Test
    void recommendedBlocksWhenCodeOrFreezeIsNotMeasuredButNotForFlowsAlone() {
        scene.flowsUnread = true;
        assertThat(scene.says("5", RECOMMENDED)).isEqualTo("LOG forwarding_not_measured");
        scene.nodeDown = true;
        assertThat(scene.says("0.001", RECOMMENDED))
                .isEqualTo("BLOCK freeze_not_measured code_not_measured forwarding_not_measured");
    }

    @Test
    void recommendedWarnsOfANewPayeeOnlyAtANewSize() {
        scene.neverPaid = true;
        assertThat(scene.says("5", RECOMMENDED)).isEqualTo("ALLOW");
        scene.newSize = true;
        assertThat(scene.says("5", RECOMMENDED)).isEqualTo("WARN new_payee_size");
    }

    @Test
    void warningsOnlyLogWhileTheTotalToThePayeeStaysUnderTheFloor() {
        scene.forwarder = true;
        scene.indexAge = 61;
        scene.historyComplete = false;
        scene.paidBefore = "0.99";
        assertThat(scene.says("0.009999", RECOMMENDED)).isEqualTo("LOG forwarder stale_index incomplete_history");
        assertThat(scene.says("0.01", RECOMMENDED)).isEqualTo("WARN forwarder stale_index incomplete_history");
    }

    @Test
    void inEverySceneTheyGrowStricterInOrderAndAddingConstraintsNeverLoosens() {
        List<Policy> inOrder = List.of(Scene.builtIn("balanced"), RECOMMENDED, Scene.builtIn("strict"));
        Policy withBudget = Scene.with("{'type': 'payment.budget', 'max_usd': 50, 'on_fail': 'warn'}");
        Policy inShadow = Scene.policy("{'constraints': [], 'shadow': true}");
        var random = new Random(3);
        for (int i = 0; i < 3000; i++) {
            Scene any = randomScene(random);
            String usd = List.of("0.01", "0.99", "1", "30", "100").get(random.nextInt(5));
            Verdict verdict = any.pay(usd, RECOMMENDED);

            assertThat(inOrder.stream().map(policy -> any.pay(usd, policy).decision()))
                    .isSorted();
            assertThat(any.pay(usd, Scene.builtIn("log-only")).decision()).isLessThanOrEqualTo(Level.LOG);
            assertThat(any.pay(usd, withBudget).reasons()).containsAll(verdict.reasons());
            assertThat(verdict.decision())
                    .isEqualTo(verdict.reasons().stream()
                            .map(Reason::level)
                            .max(Level::compareTo)
                            .orElse(Level.ALLOW));
            assertThat(any.pay(usd, inShadow))
                    .isEqualTo(
                            new Verdict(verdict.decision().atMost(Level.LOG), verdict.decision(), verdict.reasons()));
        }
    }

    @Test
    void aPauseBlocksEvenInShadowAndUnderNoPolicyAtAll() {
        scene.paused = true;
        assertThat(scene.says("1", Scene.policy("{'constraints': [], 'extends': 'none', 'shadow': true}")))
                .isEqualTo("BLOCK paused");
    }

    private static Scene randomScene(Random random) {
        var scene = new Scene();
        scene.frozen = random.nextInt(8) == 0;
        scene.sweeper = random.nextInt(8) == 0;
        scene.lookAlike = random.nextInt(8) == 0;
        scene.nodeDown = random.nextInt(8) == 0;
        scene.forwarder = random.nextInt(4) == 0;
        scene.flowsUnread = random.nextInt(4) == 0;
        scene.historyComplete = random.nextInt(4) > 0;
        scene.neverPaid = random.nextBoolean();
        scene.newSize = random.nextBoolean();
        scene.indexAge = random.nextInt(4) == 0 ? random.nextInt(600) : 0;
        return scene;
    }
}
