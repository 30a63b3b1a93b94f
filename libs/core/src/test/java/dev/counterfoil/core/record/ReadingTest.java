package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.record.RegistrationFile.Form;
import dev.counterfoil.core.record.RegistrationFile.Pointer;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
    private static final String REGISTRY = "0x8004A169FB4a3325136EB29fA0ceB6D2e539a432";
    private static final String CONFORMING = """
            {"type":"https://eips.ethereum.org/EIPS/eip-8004#registration-v1","name":"A","description":"B",
             "image":"https://a.example/a.png","x402Support":false,"active":true,"supportedTrust":["reputation"],
             "services":[{"name":"web","endpoint":"https://a.example/"},{"name":"ENS","endpoint":"a.eth"}],
             "registrations":[{"agentId":7,"agentRegistry":"eip155:1:%s"}]}""".formatted(REGISTRY);

    @Test
    void aConformingDocumentHasNoDepartureAndPointsBackOnlyAtItsOwnToken() {
        RegistrationFile file = file(CONFORMING);
        assertThat(file.departures()).isEmpty();
        assertThat(file.name()).isEqualTo(new Untrusted("erc8004.registration.name", "A"));
        assertThat(file.pointsBackAt(new Pointer(1, Address.parse(REGISTRY), BigInteger.valueOf(7))))
                .isTrue();
        assertThat(file.pointsBackAt(new Pointer(1, Address.parse(REGISTRY), BigInteger.valueOf(8))))
                .isFalse();
        assertThat(file.pointsBackAt(new Pointer(2, Address.parse(REGISTRY), BigInteger.valueOf(7))))
                .isFalse();
        assertThat(file.pointsBackAt(new Pointer(1, Address.ZERO, BigInteger.valueOf(7))))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '                                                 | EMPTY
            <!DOCTYPE html><p>{"name":"A"}                      | HTML
            an agent: the best                                  | NOT_JSON
            {"name":"A"                                         | NOT_JSON
            {"code":404,"message":"Application not found"}      | ERROR_OBJECT
            {"name":"NotFound","description":"No","status":404} | ERROR_OBJECT
            {"error":"x","description":"Expired"}               | ERROR_OBJECT
            [{"name":"A"}]                                      | OTHER_JSON
            {"name":7}                                          | OTHER_JSON
            {"name":"A","message":"Hello"}                      | DESCRIPTION
            """)
    void whatIsNotADescriptionSaysWhatItIs(String document, Form form) {
        assertThat(file(document).form()).isEqualTo(form);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"name":"A"}<script>                          | TRAILING_BYTES
            {"id": <AGENT_ID>, "u":"a: b", "name": A }    | INVALID_JSON
            {"image": https://a.example/x, "name":"A",}   | INVALID_JSON
            {name: "A" /* a note */}                      | INVALID_JSON
            """)
    void brokenJsonIsMendedAndSaidToBe(String document, Departure departure) {
        assertThat(file(document).departures()).contains(departure);
        assertThat(Reading.rawName(document.getBytes(UTF_8))).contains("A");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "endpoints":[{"url":"https://x.example"}]                             | SERVICES_KEY
            "services":[],"endpoints":[{"name":"a","endpoint":"https://x.example"}] | SERVICES_KEY
            "services":[{"protocol":"a","uri":"https://x.example"}]               | SERVICE_NAME_KEY
            "services":[{"Name":"a","serviceEndpoint":"HTTPS://X.example#top"}]   | SERVICE_ENDPOINT_KEY
            "services":["chat","https://x.example"]                               | SERVICE_NOT_AN_OBJECT
            "endpoints":{"a":"https://x.example"}                                 | SERVICES_NOT_A_LIST
            "endpoints":{"a":{"url":"https://x.example"}}                         | SERVICES_NOT_A_LIST
            "services":{"name":"a","endpoint":"https://x.example"}                | SERVICES_NOT_A_LIST
            "services":[{"name":"agentWallet","endpoint":"eip155:1:0x1"},"https://x.example"] | WALLET_AS_SERVICE
            """)
    void anEndpointIsFoundInEveryShape(String services, Departure departure) {
        Reading reading = Reading.of(("{\"type\":\"Agent\"," + services + "}").getBytes(UTF_8));
        assertThat(reading.endpoints())
                .map(endpoint -> endpoint.url().toString())
                .containsExactly("https://x.example/");
        assertThat(reading.file().servicesWithEndpoint()).isOne();
        assertThat(reading.file().departures()).contains(departure, Departure.TYPE_NONSTANDARD);
    }

    @Test
    void aFlagOfTheWrongTypeIsUnknown() {
        RegistrationFile file = file("{\"name\":\"A\",\"active\":\"yes\",\"x402Support\":{\"enabled\":true}}");
        assertThat(file.active()).isNull();
        assertThat(file.x402()).isTrue();
        assertThat(file.departures()).contains(Departure.ACTIVE_NOT_A_BOOLEAN, Departure.X402_NOT_A_BOOLEAN);
        assertThat(file("{\"name\":\"A\",\"x402Support\":1}").x402()).isNull();
    }

    @Test
    void ofManyServicesEightAreAskedAndAHandshakeIsAmongThem() {
        String many = IntStream.range(0, 100)
                .mapToObj(i ->
                        "{\"name\":\"%s\",\"endpoint\":\"https://x.example/%d\"}".formatted(i == 20 ? "MCP" : "web", i))
                .collect(Collectors.joining(",", "{\"services\":[", "]}"));
        Reading reading = Reading.of(many.getBytes(UTF_8));
        assertThat(reading.endpoints()).map(Endpoint::position).containsExactly(20, 0, 1, 2, 3, 4, 5, 6);
        assertThat(reading.endpoints().get(0).kind()).isEqualTo(Endpoint.Kind.MCP);
        assertThat(reading.file().services()).hasSize(Reading.LONGEST_LIST);
        assertThat(reading.file().shortened()).isTrue();
    }

    @Test
    void aDocumentPastOurLimitsIsNotCalledBroken() {
        assertThat(file("{\"a\":".repeat(100_000)).form()).isEqualTo(Form.BEYOND_LIMITS);
        assertThat(file("{\"name\":\"A\",\"a\":[" + "0,".repeat(200_000) + "0]}")
                        .form())
                .isEqualTo(Form.BEYOND_LIMITS);
    }

    @Test
    void nulAndBrokenUtf8LeaveANameThatCanBeStored() {
        byte[] document = "{\"name\":\"a\\u0000\\ud800b\u00ff\\u202e\"}".getBytes(ISO_8859_1);
        assertThat(Reading.rawName(document)).contains("ab\uFFFD\u202e");
        assertThat(Reading.of(document).file().name())
                .isEqualTo(new Untrusted("erc8004.registration.name", "ab\uFFFD"));
        assertThat(Reading.of(document).file().departures()).contains(Departure.INVALID_UTF8);
    }

    @Test
    void noMutilationOfADocumentThrowsOrGivesWhatCannotBeStoredAndReadBack() {
        var random = new Random(8004);
        List<String> pieces = List.of(
                "{",
                "}",
                "[",
                "]",
                "\"",
                ":",
                ",",
                "\\",
                "\\u0000",
                "\\ud800",
                "null",
                "true",
                "1e999999999",
                "-",
                "\u0000",
                "\u00ff",
                "/*",
                "'",
                "\"services\":",
                "\"endpoints\":",
                "\"registrations\":",
                "http://[",
                "9".repeat(90));
        int described = 0;
        for (int i = 0; i < 10_000; i++) {
            var text = new StringBuilder(CONFORMING);
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(12), pieces.get(random.nextInt(pieces.size())));
            }
            byte[] bytes = text.toString().getBytes(ISO_8859_1);
            RegistrationFile file = Reading.of(bytes).file();
            assertThat(Json.read(Json.write(file), RegistrationFile.class)).isEqualTo(file);
            assertThat(Reading.rawName(bytes).orElse("")).doesNotContain("\0");
            described += file.form() == Form.DESCRIPTION ? 1 : 0;
        }
        assertThat(described).isBetween(500, 9500);
    }

    private static RegistrationFile file(String document) {
        return Reading.of(document.getBytes(UTF_8)).file();
    }
}
