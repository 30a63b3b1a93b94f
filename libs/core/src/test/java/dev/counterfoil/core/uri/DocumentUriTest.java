package dev.counterfoil.core.uri;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentUriTest {
    private static final Path DATA = Path.of(System.getProperty("counterfoil.home"), "../shared/data/erc8004");
    private static final String JSON = "{\"name\":\"A?>~\"}";

    @Test
    void theRealUrisFallIntoTheirForms() throws IOException {
        assumeTrue(Files.isDirectory(DATA));
        Map<String, Integer> forms = new TreeMap<>();
        for (JsonNode log : Json.MAPPER
                .readTree(DATA.resolve("ethereum-identity-logs.json").toFile())
                .findParents("topics")) {
            byte[] data = HexFormat.of().parseHex(log.path("data").asText().substring(2));
            byte[] bytes = Arrays.copyOfRange(data, 64, 64 + new BigInteger(1, data, 32, 32).intValue());
            DocumentUri uri = DocumentUri.read(bytes);
            String text = new String(bytes, UTF_8);
            boolean gzip = uri instanceof DocumentUri.Inline inline
                    && inline.compressed().isPresent();
            forms.merge(
                    text.startsWith("https")
                            ? "https"
                            : gzip ? "gzip" : uri.getClass().getSimpleName(),
                    1,
                    Integer::sum);
            assertThat(text.startsWith("https") && uri instanceof DocumentUri.Malformed)
                    .as(text)
                    .isFalse();
        }

        // Inline: 80 in base64 and 3 bare. IPFS: 5 and a bare CID. Malformed: 2 words and an address after ipfs://.
        assertThat(forms)
                .isEqualTo(Map.of("Inline", 83, "gzip", 15, "https", 48, "Ipfs", 6, "Empty", 3, "Malformed", 3));
    }

    @Test
    void thePublishedCidCasesVerifyAsTheyShould() throws IOException {
        assumeTrue(Files.isDirectory(DATA));
        List<Boolean> verified = new ArrayList<>();
        for (JsonNode each : Json.MAPPER
                .readTree(DATA.resolve("cid-verification-cases.json").toFile())
                .path("cases")) {
            DocumentUri uri = DocumentUri.read(each.path("uri").asText());
            assertThat(uri instanceof DocumentUri.Inline)
                    .isEqualTo(each.at("/expected/source").asText().equals("data"));
            if (uri instanceof DocumentUri.Ipfs ipfs) {
                boolean expected = each.at("/expected/verified").asBoolean();
                assertThat(ipfs.check(Base64.getDecoder()
                                        .decode(each.path("contentBase64").asText()))
                                .result())
                        .isEqualTo(expected ? CidCheck.Result.MATCHES : CidCheck.Result.DIFFERS);
                verified.add(expected);
            }
        }
        assertThat(verified).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void aVersionZeroCidProvesItsFileAndNeverDisprovesAnother() {
        // What `ipfs add` gives for an empty file, in both versions.
        Cid empty = Cid.parse("QmbFMke1KXqnYyBBWxB74N4c5SBnJMVAiMNRcGu6x1AwQH").orElseThrow();

        assertThat(Cid.parse("bafybeif7ztnhq65lumvvtr4ekcwd2ifwgm3awq4zfr3srh462rwyinlb4y"))
                .contains(empty);
        assertThat(empty.check(new byte[0]).result()).isEqualTo(CidCheck.Result.MATCHES);
        assertThat(empty.check(new byte[1]).result()).isEqualTo(CidCheck.Result.UNCHECKED);
    }

    static Stream<String> spellings() throws IOException {
        byte[] bytes = JSON.getBytes(UTF_8);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        return Stream.of(
                JSON,
                "data:application/json;base64," + base64,
                " DATA:Application/JSON;charset=utf-8;base64," + base64.substring(0, 8) + "\r\n " + base64.substring(8),
                "data:application/json;base64,"
                        + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes),
                "data:application/json;base64," + JSON,
                "data:application/json,%7B%22name%22%3A%22A%3F%3E~%22%7D",
                gzipped(bytes));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everyWayOfCarryingADocumentGivesTheSameBytes(String uri) {
        assertThat(((DocumentUri.Inline) DocumentUri.read(uri)).content())
                .asString(UTF_8)
                .isEqualTo(JSON);
    }

    @Test
    void whatWeCannotReadIsNotThePublishersFault() throws IOException {
        assertThat(Stream.of(gzipped(new byte[20 << 20]), "data:application/json;enc=zstd;base64,AAAA", "ar://abc"))
                .map(DocumentUri::read)
                .allMatch(DocumentUri.Unsupported.class::isInstance);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/..", "/%2e%2e/api", "/a%2fb", "/..;x/api", "/%252e%252e"})
    void aPathCannotClimbOutOfItsCid(String path) {
        assertThat(DocumentUri.read("ipfs://QmbFMke1KXqnYyBBWxB74N4c5SBnJMVAiMNRcGu6x1AwQH" + path))
                .isInstanceOf(DocumentUri.Malformed.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.1",
                "2130706433",
                "0x7f.0.0.1",
                "0177.0.0.01",
                "127.0.0.1.",
                "a:b@127.0.0.1",
                "[::ffff:7f00:1]",
                "%31%32%37.1"
            })
    void everySpellingOfAnAddressIsReadAsThatAddress(String host) {
        assertThat(WebUrl.parse("http://" + host + "/").orElseThrow().host()).isEqualTo("127.0.0.1");
    }

    @Test
    void noBytesMakeItThrow() {
        var random = new Random(4);
        String[] pieces = {
            "data:",
            "http://",
            "ipfs://",
            "/ipfs/",
            "Qm",
            "bafkrei",
            ";base64",
            ";enc=gzip",
            ",",
            "%",
            "%00",
            "[",
            "]",
            ":",
            "@",
            "/",
            ".",
            "0x",
            "99999999999",
            "{",
            "\u0000",
            "\u00e9",
            "\uD800",
            "H4sI",
            "=",
            " ",
            "a",
            "#",
            "?",
            "xn--"
        };
        Set<Class<?>> forms = new HashSet<>();
        for (int i = 0; i < 50_000; i++) {
            String text = random.ints(random.nextInt(8), 0, pieces.length)
                    .mapToObj(at -> pieces[at])
                    .collect(Collectors.joining());
            forms.add(DocumentUri.read(text).getClass());
            WebUrl.parse("http://host.example/a/b").orElseThrow().resolve(text).ifPresent(url -> assertThat(
                            url.target())
                    .matches("/[!-~]*"));
        }
        assertThat(forms).hasSize(5);
    }

    @Test
    void aUrlIsMeasuredAsItWouldBeSent() {
        assertThat(WebUrl.parse("http://host.example/" + "€".repeat(900))).isPresent();
        assertThat(WebUrl.parse("http://host.example/" + "€".repeat(1000))).isEmpty();
    }

    private static String gzipped(byte[] content) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(content);
        }
        return "data:application/json;enc=gzip;level=6;base64,"
                + Base64.getEncoder().encodeToString(packed.toByteArray());
    }
}
