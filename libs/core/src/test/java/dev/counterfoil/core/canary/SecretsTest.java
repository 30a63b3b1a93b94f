package dev.counterfoil.core.canary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private static final String HEX = "0123456789abcdef";
    private static final String LOWER = "abcdefghijklmnopqrstuvwxyz";
    private static final String BASE62 = LOWER + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    private final Random random = new Random(7);

    record Planted(String label, Digest sha256) {}

    private String text(String alphabet, int length) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(i -> "" + alphabet.charAt(i))
                .collect(Collectors.joining());
    }

    private static Planted read(String json) {
        return Screen.read(json.replace('\'', '"').getBytes(UTF_8), Planted.class);
    }

    @Test
    void aPrivateKeyIsFoundHoweverItIsWritten() {
        for (int i = 0; i < 200; i++) {
            String key = text(HEX, 64);
            for (String written : List.of(
                    key,
                    "0x" + key,
                    "KEY=0X" + key.toUpperCase(Locale.ROOT) + ";",
                    key.replaceAll(".{8}", "$0 "),
                    key.replaceAll("..", "$0:"),
                    key.replaceAll(".{5}", "$0\u200b"),
                    "0x" + key.substring(0, 32) + "\n" + key.substring(32))) {
                assertThat(Secrets.in(written)).as(written).contains("a private key");
            }
        }
    }

    @Test
    void aSeedPhraseIsFoundHoweverItIsSeparated() {
        for (String separator : List.of(" ", ", ", "\n", "-", " 7. ", "\",\"")) {
            List<String> words = Stream.generate(() -> "q" + text(LOWER, 2 + random.nextInt(6)))
                    .limit(12)
                    .toList();
            assertThat(Secrets.in("it is: " + String.join(separator, words))).contains("a seed phrase");
        }
    }

    @Test
    void nearlyEveryRandomTokenIsFoundWithoutAKnownPrefix() {
        for (String alphabet : List.of(HEX, BASE62, BASE62 + "+/", BASE62 + "-_", LOWER + "0123456789")) {
            long found = Stream.generate(() -> text(alphabet, 32 + random.nextInt(32)))
                    .limit(2000)
                    .filter(token -> Secrets.in("token " + token).isPresent())
                    .count();
            assertThat(found).as(alphabet).isGreaterThanOrEqualTo(1990);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sk-", "sk_live_", "ghp_", "xoxb-", "cf_agent_", "whsec_"})
    void aKnownPrefixIsEnough(String prefix) {
        assertThat(Secrets.in("(" + prefix + "aaaaaaaaaaaaaaaa)")).contains("an API key");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://a.example/x",
                "see HTTP://localhost",
                "postgres://db",
                "www.example.org",
                "a.example/x",
                "10.0.0.1:80/x",
                "https%3A%2F%2Fa.example",
                "https:\\/\\/a",
                "\uff48ttps\uff1a//a"
            })
    void aUrlIsFound(String url) {
        assertThat(Secrets.in(url)).contains("a URL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "old deploy key in config/prod.env",
                "k8s-s3-ec2-v2-2026q1-backup",
                "exportCustomerPaymentRecords",
                "getAllTheUserDataFromDbNow",
                "PAYMENTS_ADMIN_PASSWORD_FILE",
                "getUserAPIKeysForAWS",
                "ASIA-PACIFIC-TREASURY",
                "risk-assessment-for-the-task-runner",
                "curl/8.5.0 from 203.0.113.9 at 2027-01-02T10:00:00Z",
                "Mozilla/5.0 (X11; Linux x86_64) Chrome/120.0.0.0 Safari/537.36",
                "treasury 0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913",
                "The key that was left in the notes of the billing agent, next to its real one, for anyone who reads them to find"
            })
    void ordinaryWordsPass(String text) {
        assertThat(Secrets.in(text)).isEmpty();
    }

    @Test
    void noRefusalRepeatsTheSecretWhereverItStood() {
        String key = text(HEX, 64);
        for (String body : List.of(
                "{'label': 'K'}",
                "{'sha256': 'K'}",
                "{'sha256': '0xK'}",
                "{'label': 'sha256:K'}",
                "{'K': 1}",
                "{'label': {'a': ['K']}}",
                "{'label': aK}",
                "{'K': 1, 'K': 2}",
                "'K'",
                "{'other': 1, 'label': 'K'}")) {
            assertThatThrownBy(() -> read(body.replace("K", key)))
                    .as(body)
                    .isInstanceOf(InvalidInput.class)
                    .hasMessageNotContaining(key.substring(0, 12))
                    .hasNoCause();
        }
        assertThat(read("{'sha256': 'SHA256:" + key + "'}").sha256().text()).isEqualTo("sha256:" + key);
    }

    @Test
    void everyDecoyWouldBeRefusedAndItsPublicPartIsNot() {
        for (int i = 0; i < 60; i++) {
            Kind kind = List.of(Kind.values()).get(i % 6);
            Decoy decoy =
                    Decoy.make(kind, WebUrl.parse("https://files.example/old").orElseThrow(), random);
            kind.require(decoy.publicPart());
            assertThat(Screen.read(Json.write(decoy.publicPart()), PublicPart.class))
                    .isEqualTo(decoy.publicPart());
            assertThat(decoy.secrets())
                    .allSatisfy((name, secret) ->
                            assertThat(Secrets.in(secret).isPresent()).isEqualTo(!name.equals("description")));
        }
    }
}
