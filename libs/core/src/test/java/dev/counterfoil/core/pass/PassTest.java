package dev.counterfoil.core.pass;

import static dev.counterfoil.core.pass.Scene.NOW;
import static dev.counterfoil.core.pass.Scene.SECOND;
import static dev.counterfoil.core.pass.Scene.WALLET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.pass.Examination.Outcome;
import dev.counterfoil.core.pass.Ground.Reason;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Address;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PassTest {
    private final SigningKey key = SigningKey.generate(new SecureRandom());
    private final Pass.Holder holder = holder(WALLET, List.of(WALLET), true);
    private final List<Check> held = new Scene().checks();
    private final Pass pass = issue(holder, held);

    private static Pass.Holder holder(Address owner, List<Address> wallets, boolean published) {
        return new Pass.Holder("sub", 1, wallets, new Pass.Registration(Address.ZERO, "7", owner), published);
    }

    private static Pass issue(Pass.Holder holder, List<Check> checks) {
        return Pass.issue("issuer", UUID.randomUUID(), holder, 1, checks, NOW);
    }

    private Outcome examine(Pass examined, Revocations list, Instant at) {
        return Examination.of(Jws.of(Pass.TYPE, examined, key), new KeySet(List.of(key.verifyingKey())), list, at)
                .outcome();
    }

    @Test
    void aPassThatIsNotRevokedNeverSaysMoreThanANewOneWould() {
        var random = new Random(3);
        int standing = 0;
        for (int i = 0; i < 3000; i++) {
            Pass earlier = issue(holder, Scene.random(random).checks());
            List<Check> current = Scene.random(random).checks();
            List<Check.Code> heldThen = earlier.checks().stream()
                    .filter(Check::isHeld)
                    .map(Check::code)
                    .toList();
            List<Check.Code> heldNow =
                    current.stream().filter(Check::isHeld).map(Check::code).toList();

            assertThat(earlier.holds()).isEqualTo(heldThen.size() == 8);
            assertThat(earlier.groundAgainst(holder, current).isEmpty()).isEqualTo(heldNow.containsAll(heldThen));
            standing += earlier.holds() && heldNow.size() == 8 ? 1 : 0;
        }
        assertThat(standing).isPositive();
    }

    @Test
    void anotherOwnerOtherWalletsOrGoingPrivateRevokeItAndGoingPublicDoesNot() {
        assertThat(pass.groundAgainst(holder(SECOND, List.of(WALLET), true), held))
                .map(Ground::reason)
                .contains(Reason.OWNER_CHANGED);
        assertThat(pass.groundAgainst(holder(WALLET, List.of(SECOND, WALLET), true), held))
                .map(Ground::reason)
                .contains(Reason.WALLETS_CHANGED);
        Pass.Holder unpublished = holder(WALLET, List.of(WALLET), false);
        assertThat(pass.groundAgainst(unpublished, held)).map(Ground::reason).contains(Reason.UNPUBLISHED);
        assertThat(issue(unpublished, held).groundAgainst(holder, held)).isEmpty();
        assertThat(issue(unpublished, held).stillDescribes(holder, held)).isFalse();
    }

    @Test
    void itHoldsForThreeHoursAndNotASecondMore() {
        assertThat(examine(pass, null, NOW.plusSeconds(10_799))).isEqualTo(Outcome.HOLDS);
        assertThat(examine(pass, null, NOW.plusSeconds(10_800))).isEqualTo(Outcome.EXPIRED);
        assertThat(examine(pass, null, NOW.minusSeconds(61))).isEqualTo(Outcome.NOT_YET_ISSUED);
    }

    @Test
    void onlyAListThatSpeaksForAPassCanClearIt() {
        Pass unpublished = issue(holder(WALLET, List.of(WALLET), false), held);
        var everyones = new Revocations("issuer", 0, 0, true, List.of(), List.of());

        assertThat(examine(pass, everyones, NOW)).isEqualTo(Outcome.HOLDS);
        assertThat(examine(unpublished, everyones, NOW)).isEqualTo(Outcome.WRONG_LIST);
        assertThat(examine(unpublished, new Revocations("issuer", 0, 0, false, List.of("sub"), List.of()), NOW))
                .isEqualTo(Outcome.HOLDS);
        assertThat(examine(pass, new Revocations("issuer", 0, 0, false, List.of("other"), List.of()), NOW))
                .isEqualTo(Outcome.WRONG_LIST);
        assertThat(examine(pass, new Revocations("another", 0, 0, true, List.of(), List.of()), NOW))
                .isEqualTo(Outcome.WRONG_LIST);
    }
}
