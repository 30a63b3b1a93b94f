package dev.counterfoil.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.pass.Check;
import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.pass.Revocations;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyPassCommandTest {
    private final SigningKey key = SigningKey.generate(new SecureRandom());
    private final Pass pass = pass(Check.Result.HELD, Instant.now());
    private final String jws = signed(pass);
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private static Pass pass(Check.Result result, Instant at) {
        var holder = new Pass.Holder("enrolled:x", 1, List.of(Address.ZERO), null, true);
        return Pass.issue(
                "issuer", UUID.randomUUID(), holder, 1, List.of(new Check(Check.Code.LEVEL, result, "So.")), at);
    }

    private String signed(Pass claims) {
        return Jws.of(Pass.TYPE, claims, key).compact();
    }

    private String list(Instant at, Pass... revoked) {
        var entries = Stream.of(revoked)
                .map(each -> new Revocations.Revoked(each.jti(), 1, Ground.Reason.CHECK_TURNED))
                .toList();
        var claims = new Revocations("issuer", at.getEpochSecond(), at.getEpochSecond(), true, List.of(), entries);
        return Jws.of(Revocations.TYPE, claims, key).compact();
    }

    /** The exit code, then what was printed. */
    private String verify(String saved, String list) throws IOException {
        return verify(saved.getBytes(UTF_8), list);
    }

    private String verify(byte[] saved, String list) throws IOException {
        var command = new VerifyPassCommand();
        command.file = Files.write(folder.resolve("pass"), saved);
        command.keysFile =
                Files.write(folder.resolve("keys"), Json.write(new KeySet(List.of(key.verifyingKey())).json()));
        command.revocationsFile = list == null ? null : Files.writeString(folder.resolve("list"), list);
        PrintStream usual = System.out;
        out.reset();
        System.setOut(new PrintStream(out, true, UTF_8));
        try {
            return command.call() + " " + out.toString(UTF_8);
        } finally {
            System.setOut(usual);
        }
    }

    @Test
    void aPassHoldsHoweverItWasSaved() throws IOException {
        String answer = "{\r\n\"jws\": \"" + jws + "\"}";
        for (String saved :
                List.of(jws, "\uFEFF" + jws + "\r\n", jws.replaceAll(".{72}", "$0\n"), '"' + jws + '"', answer)) {
            assertThat(verify(saved, null))
                    .startsWith("0 The Pass holds")
                    .doesNotContainPattern("(?i)safe|verified|trust");
        }
        assertThat(verify(answer.getBytes(UTF_16), null)).startsWith("0 ");
    }

    @Test
    void itSaysWhenThereIsNoListOrAnOldOne() throws IOException {
        assertThat(verify(jws, null)).contains("No revocation list");
        assertThat(verify(jws, list(Instant.now().minusSeconds(600))))
                .startsWith("0 ")
                .contains("list is old");
        assertThat(verify(jws, list(Instant.now()))).startsWith("0 ").doesNotContain("list");
    }

    @Test
    void eachWayOfNotHoldingExitsFourAndIsNamed() throws IOException {
        String failing = signed(pass(Check.Result.FAILED, Instant.now()));
        String grafted = jws.substring(0, jws.lastIndexOf('.')) + failing.substring(failing.lastIndexOf('.'));
        var reasons = Map.of(
                grafted,
                "altered",
                failing,
                "level failed",
                signed(pass(Check.Result.HELD, Instant.now().minusSeconds(10_800))),
                "expired",
                Jws.of(Pass.TYPE, pass, null).compact(),
                "not signed",
                "{\"holds\": true, \"jws\": null}",
                "not signed",
                "{\"revoked\": true, \"jws\": \"" + jws + "\"}",
                "revoked",
                Jws.of(Pass.TYPE, pass, SigningKey.generate(new SecureRandom())).compact(),
                "a key that is not among",
                list(Instant.now()),
                "another kind");
        for (var reason : reasons.entrySet()) {
            assertThat(verify(reason.getKey(), null)).startsWith("4 ").contains(reason.getValue());
        }
        assertThat(verify(jws, list(Instant.now(), pass))).startsWith("4 ").contains("revoked at");
    }

    @Test
    void whatIsNoPassOrNoSignedListIsBadInput() {
        Map.of("", "empty", "<html>", "expected the API's JSON", "{\"detail\": \"no such agent\"}", "no such agent")
                .forEach((saved, cause) -> assertThatThrownBy(() -> verify(saved, null))
                        .isInstanceOf(InvalidInput.class)
                        .hasMessageContaining(cause));
        for (String list : List.of(jws, "{\"revoked\": [], \"jws\": null}", list(Instant.now()) + "A")) {
            assertThatThrownBy(() -> verify(jws, list))
                    .isInstanceOf(InvalidInput.class)
                    .hasMessageContaining("this revocation list");
        }
    }
}
