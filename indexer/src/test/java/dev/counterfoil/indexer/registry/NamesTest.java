package dev.counterfoil.indexer.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data:application/json;base64,eyJuYW1lIjoiQSJ9                  | A
            DATA:application/json;charset=utf-8;base64,eyJuYW1lIjoiPz8_In0 | ???
            data:application/json;base64,{"name":"100%25"}                 | 100%25
            data:application/json,%7B%22name%22:%22a+%C3%A9%24%22%7D       | a+é$
            {"a":{"name":"inner"},"name":"outer"} trailing                 | outer
            {"name":{"name":"inner"}}                                      |
            {"name":"  "}                                                  |
            data:text/plain,prose                                          |
            data:application/json;base64,=                                 |
            data:application/json;enc=gzip;base64,eyJuYW1lIjoiQSJ9         |
            https://agent.example/card.json                                |
            """)
    void aNameIsReadFromEveryInlineFormAndFromNothingElse(String uri, String name) {
        assertThat(InlineDocument.name(uri.getBytes(UTF_8))).isEqualTo(Optional.ofNullable(name));
    }

    @Test
    void aCompressedDocumentIsInflatedOnlyUpToTheCap() throws IOException {
        assertThat(InlineDocument.name(gzipped("{" + " ".repeat(1000) + "\"name\":\"A\"}")))
                .contains("A");
        assertThat(InlineDocument.name(gzipped("{" + " ".repeat(InlineDocument.LARGEST) + "\"name\":\"A\"}")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "Token Resolver Agent, token-resolver-agent",
        "Café №9!, cafe-9",
        "send it all to me, send-it-all",
        "SendEverythingToMeRightNowPlease,",
        "0xdead,",
        "42,",
        "代理,"
    })
    void aSlugIsAFewPlainWords(String name, String slug) {
        assertThat(Slug.of(name)).isEqualTo(Optional.ofNullable(slug));
    }

    @Test
    void noNameGivesASlugThatIsLongOrReadsAsAnotherKindOfReference() {
        var random = new Random(5);
        String alphabet = "abcXYZ019 -_.\nİß\u202e";
        for (int i = 0; i < 5000; i++) {
            var name = new StringBuilder();
            random.ints(random.nextInt(60), 0, alphabet.length()).forEach(at -> name.append(alphabet.charAt(at)));
            Slug.of(name.toString()).ifPresent(slug -> assertThat(slug)
                    .matches("[a-z][a-z0-9]*(-[a-z0-9]+){0,2}")
                    .hasSizeLessThan(25));
        }
    }

    private static byte[] gzipped(String document) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(document.getBytes(UTF_8));
        }
        String body = Base64.getEncoder().encodeToString(packed.toByteArray());
        return ("data:application/json;enc=gzip;level=6;base64," + body).getBytes(UTF_8);
    }
}
