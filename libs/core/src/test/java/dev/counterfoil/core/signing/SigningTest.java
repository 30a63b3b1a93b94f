package dev.counterfoil.core.signing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.signing.Rejected.Fault;
import dev.counterfoil.core.value.InvalidInput;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SigningTest {
    private final SigningKey key = new SigningKey(new byte[32]);
    private final KeySet keys = new KeySet(List.of(key.verifyingKey()));
    private final Jws jws = Jws.of("one", Map.of("n", 1), key);

    @Test
    void theKeyOfRfc8037HasItsPublicKeyThumbprintAndSignature() {
        var example = new SigningKey(Base64Url.decode("nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A"));
        JsonNode jwk = new KeySet(List.of(example.verifyingKey())).json().at("/keys/0");

        assertThat(jwk.path("x").asText()).isEqualTo("11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo");
        assertThat(jwk.path("kid").asText()).isEqualTo("kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k");
        assertThat(Base64Url.encode(
                        example.sign("eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc".getBytes(UTF_8))))
                .isEqualTo("hgyY0il_MGCjP0JzlnLWG1PPOt7-09PGcvMg3AIbQR6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg");
    }

    @Test
    void aKeyThatTheJdkMadeIsReadAndWrittenBackTheSame() throws Exception {
        var pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        String base64 = Base64.getEncoder().encodeToString(pair.getPrivate().getEncoded());
        String pem = "-----BEGIN PRIVATE KEY-----\n" + base64 + "\n-----END PRIVATE KEY-----\n";

        SigningKey read = SigningKey.fromPem(pem.replace("\n", "\r\n"));

        assertThat(pair.getPublic().getEncoded()).endsWith(read.verifyingKey().bytes());
        assertThat(new String(read.pem(), UTF_8)).isEqualTo(pem);
    }

    @Test
    void aKeyOfAnotherKindIsRefusedWithoutBeingQuoted() throws Exception {
        String base64 = Base64.getEncoder()
                .encodeToString(KeyPairGenerator.getInstance("X25519")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded());
        assertThatThrownBy(() -> SigningKey.fromPem(base64))
                .hasMessageContaining("Ed25519")
                .hasMessageNotContaining(base64);
    }

    @Test
    void aPublicKeyUnderWhichAnyoneCouldSignIsRefused() {
        byte[] neutralPoint = new byte[32];
        neutralPoint[0] = 1;
        assertThatThrownBy(() -> VerifyingKey.of(neutralPoint)).isInstanceOf(InvalidInput.class);
    }

    @Test
    void aDocumentOpensWithItsPublishedKeyAndOnlyAsItsOwnType() throws Rejected {
        assertThat(jws.open("one", KeySet.read(keys.json()), JsonNode.class)
                        .path("n")
                        .asInt())
                .isEqualTo(1);
        assertThat(fault(jws, "another", keys)).isEqualTo(Fault.WRONG_TYPE);
        assertThat(fault(jws, "one", new KeySet(List.of()))).isEqualTo(Fault.UNKNOWN_KEY);
    }

    @Test
    void noChangeOfOneCharacterIsAccepted() {
        String text = jws.compact();
        for (int at = 0; at < text.length(); at++) {
            for (char other : new char[] {(char) (text.charAt(at) + 1), '.', '='}) {
                if (other != text.charAt(at)) {
                    var altered = new Jws(text.substring(0, at) + other + text.substring(at + 1));
                    assertThatThrownBy(() -> altered.open("one", keys, JsonNode.class))
                            .isInstanceOf(Rejected.class);
                }
            }
        }
    }

    @Test
    void anUnsignedDocumentOrAHeaderWithMoreToSayIsRejected() {
        assertThat(fault(Jws.of("one", Map.of(), null), "one", keys)).isEqualTo(Fault.UNSIGNED);
        for (String header : List.of("'alg':'HS256'", "'alg':'EdDSA','crit':['b64']", "'alg':'none','alg':'EdDSA'")) {
            String json = "{%s,'typ':'one','kid':'%s'}"
                    .formatted(header, key.verifyingKey().id());
            String signed = Base64Url.encode(json.replace('\'', '"').getBytes(UTF_8)) + ".e30";
            var odd = new Jws(signed + "." + Base64Url.encode(key.sign(signed.getBytes(UTF_8))));
            assertThat(fault(odd, "one", keys)).isEqualTo(Fault.ALTERED);
        }
    }

    private static Fault fault(Jws jws, String type, KeySet keys) {
        return catchThrowableOfType(Rejected.class, () -> jws.open(type, keys, JsonNode.class))
                .fault();
    }
}
