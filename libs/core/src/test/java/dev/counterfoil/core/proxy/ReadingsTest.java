package dev.counterfoil.core.proxy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.uri.Percent;
import dev.counterfoil.core.value.InvalidInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingsTest {
    private static final String CALL =
            "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'denied','arguments':{}}}";

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private static boolean looksLikeMcp(byte[] body) {
        return Sniffer.start(i -> body[i], 0, body.length) == Sniffer.Start.JSON && Sniffer.isMcp(body, true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/a/../b",
                "/a/%2e%2e/b",
                "/a/.%2E/b",
                "/a/..%2fb",
                "/a/..;x/b",
                "/a/%252e%252e/b",
                "/a/./b",
                "/a/..",
                "//b",
                "/a\\b",
                "/a%5Cb",
                "/%61dmin",
                "/a%00",
                "/a%",
                "/a%c0%ae",
                "/a#b",
                "/\u00e9",
                "/a?_%6Dethod=DELETE",
                "@other.example/a"
            })
    void aPathWithTwoReadingsIsRefused(String path) {
        assertThatThrownBy(() -> Target.parse("https://api.example" + path)).isInstanceOf(InvalidInput.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/@scope%2fname",
                "/a%20b/%C3%A9/",
                "/v1/models/x:generate?alt=sse&next=/../%2e",
                "/.well-known/a..b",
                "/%7Euser/a%3Ab",
                "/100%25"
            })
    void anyOtherIsKeptByteForByte(String path) {
        assertThat(Target.parse("https://API.example:443" + path)).hasToString("https://api.example" + path);
    }

    @Test
    void noAcceptedPathReachesADeniedFolderOnAServerThatDecodesAndNormalises() {
        var random = new Random(3);
        List<String> pieces = List.of(
                "/",
                "/",
                "secret",
                "public",
                "..",
                ".",
                "%2e",
                "%2f",
                "%2F",
                ";",
                ";a",
                "%73ecret",
                "%25",
                "2f",
                "2e",
                "\\");
        int accepted = 0;
        for (int i = 0; i < 50_000; i++) {
            String path = "/"
                    + random.ints(1 + random.nextInt(6), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining());
            List<String> readings;
            try {
                readings = Target.parse("https://a.example" + path).readings();
            } catch (InvalidInput refused) {
                continue;
            }
            accepted++;
            String served = Path.of(Percent.decoded(path).replaceAll(";[^/]*", ""))
                    .normalize()
                    .toString();
            if (Terms.covers("/secret", served, false)) {
                assertThat(readings).as(path).anyMatch(reading -> Terms.covers("/secret", reading, false));
            }
        }
        assertThat(accepted).isGreaterThan(5000);
    }

    @Test
    void aCallThatParsersCouldReadDifferentlyIsRecognisedAndRefused() {
        List<byte[]> bodies = new ArrayList<>(Stream.of(
                        "[" + CALL + "]",
                        " \n [[" + CALL + "]]",
                        CALL + "x",
                        "{} " + CALL,
                        "/**/" + CALL,
                        "\ufeff" + CALL,
                        CALL.replace("{}", "{'a':{'b':1,'b':2}}"),
                        CALL.replace("{}", "{'amount':1,'AMOUNT':9}"),
                        CALL.replace("{}", "{'s':1,'\u017f':9}"),
                        CALL.replace("{}", "{'a':NaN}").replace("tools/", "\\u0074ools\\/"),
                        CALL.replace("{}", "'{}'"),
                        CALL.replace("{}", "{'__proto__':{}}"),
                        CALL.replace("'name'", "'name':'ok','name'"),
                        CALL.replace("'name'", "'Name'"),
                        CALL.replace("arguments", "Arguments"),
                        CALL.replace("method", "Method"),
                        CALL.replace("tools/call", "Tools/Call"),
                        CALL.replace("'tools/call'", "['tools/call']"),
                        CALL.replace("'id'", "'method':'x','id'"),
                        CALL.replace("denied", "denied "),
                        CALL.replace("'id'", "'title':'x','id'"))
                .map(ReadingsTest::json)
                .toList());
        Stream.of(UTF_16, UTF_16LE)
                .forEach(charset -> bodies.add(CALL.replace('\'', '"').getBytes(charset)));
        for (byte[] body : bodies) {
            assertThat(looksLikeMcp(body)).as(new String(body, UTF_8)).isTrue();
            assertThatThrownBy(() -> Message.read(body), new String(body, UTF_8))
                    .isInstanceOf(BadMessage.class);
        }
        assertThat(Message.read(json(CALL.replace("denied", "d\\u0065nied"))).tool())
                .isEqualTo("denied");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'jsonrpc':'2.0','id':1,'method':'eth_call','params':[]}]",
                "{'messages':[{'content':'what is tools/call?','method':'tools/call'}]}",
                "{'a':1}\n{'a':1,'a':2}",
                "[section]\nkey=1",
                "[![badge]] The method `tools/call` calls a tool.",
                "{'method':'GET'}"
            })
    void otherBodiesAreLeftAlone(String body) {
        assertThat(looksLikeMcp(json(body))).isFalse();
    }
}
