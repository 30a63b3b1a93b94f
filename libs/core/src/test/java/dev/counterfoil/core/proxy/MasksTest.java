package dev.counterfoil.core.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MasksTest {
    private static final String SECRET = "sk-sk-4/9+sk-sk";

    private final Masks masks = new Masks(
            List.of("Bearer " + SECRET, "Basic " + Base64.getEncoder().encodeToString("me:hunter22".getBytes(UTF_8))));

    @Test
    void howABodyIsCutIntoPiecesChangesNothingAndNoSecretGetsThrough() {
        var random = new Random(5);
        List<String> parts = List.of(SECRET, "sk-", "sk-sk-4", " ", "hunter22", "hunt", "\n\n");
        for (int run = 0; run < 2000; run++) {
            String body = random.ints(12, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
            Masks.Flow flow = masks.flow();
            var out = new ByteArrayOutputStream();
            for (int at = 0, next; at < body.length(); at = next) {
                next = Math.min(body.length(), at + 1 + random.nextInt(20));
                out.writeBytes(flow.pass(body.substring(at, next).getBytes(UTF_8), false));
                if (body.charAt(next - 1) == '\n') {
                    assertThat(out.size()).as("an event is not held back").isEqualTo(next);
                }
            }
            out.writeBytes(flow.pass(new byte[0], true));
            assertThat(out.toString(UTF_8))
                    .isEqualTo(masks.whole(body))
                    .hasSameSizeAs(body)
                    .doesNotContain(SECRET, "hunter22");
        }
    }

    @Test
    void theUsualEncodingsAreMaskedAndOtherTextIsNot() {
        for (String before : List.of("", "a", "ab")) {
            byte[] bytes = (before + SECRET + "!").getBytes(UTF_8);
            for (String echo : List.of(
                    Base64.getEncoder().encodeToString(bytes),
                    Base64.getUrlEncoder().encodeToString(bytes),
                    HexFormat.of().formatHex(bytes),
                    URLEncoder.encode(SECRET, UTF_8),
                    SECRET.replace("/", "\\/"))) {
                assertThat(masks.whole(echo)).contains("*".repeat(SECRET.length()));
            }
        }
        assertThat(masks.whole("Bearer of sk-sk news")).isEqualTo("Bearer of sk-sk news");
    }
}
