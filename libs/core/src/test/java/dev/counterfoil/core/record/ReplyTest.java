package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.uri.WebUrl;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyTest {
    private static final String CHALLENGE = "{\"x402Version\":1,\"accepts\":[{\"scheme\":\"exact\"}]}";
    private static final String GREETING =
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{}}}";

    @ParameterizedTest
    @CsvSource({
        "200, ANSWERED",
        "204, ANSWERED",
        "404, GONE",
        "410, GONE",
        "402, GONE",
        "401, REFUSED",
        "403, REFUSED",
        "451, REFUSED",
        "408, UNKNOWN",
        "429, UNKNOWN",
        "500, UNKNOWN",
        "503, UNKNOWN",
        "304, UNKNOWN"
    })
    void aStatusGivesItsState(int status, ProbeState state) {
        assertThat(reply(status, Map.of(), "{}").observation().state()).isEqualTo(state);
    }

    @Test
    void onlyARealChallengeIsAPaywall() {
        String header =
                Base64.getEncoder().encodeToString(CHALLENGE.replace(":1", ":2").getBytes(UTF_8));
        assertThat(reply(402, Map.of(), CHALLENGE).observation().handshake()).isEqualTo(Observation.Handshake.X402);
        assertThat(reply(402, Map.of("payment-required", header), "{}")
                        .observation()
                        .state())
                .isEqualTo(ProbeState.PAYWALLED);
        assertThat(reply(402, Map.of("payment-required", "yes!"), "")
                        .observation()
                        .state())
                .isEqualTo(ProbeState.GONE);
        assertThat(reply(402, Map.of("x-vercel-error", "DEPLOYMENT_DISABLED"), CHALLENGE)
                        .observation()
                        .state())
                .isEqualTo(ProbeState.GONE);
        assertThat(reply(200, Map.of(), CHALLENGE).observation().handshake()).isNull();
    }

    @Test
    void anMcpGreetingIsReadFromJsonOrFromEvents() {
        var events = Map.of("content-type", "text/event-stream; charset=utf-8");
        String stream =
                ": hi\r\n\r\nevent: message\r\ndata: " + GREETING.replace(",\"id", ",\r\ndata:\"id") + "\r\n\r\n";
        assertThat(reply(200, Map.of(), GREETING).completesMcp()).isTrue();
        assertThat(reply(200, events, stream).completesMcp()).isTrue();
        assertThat(McpRequest.isAnswered(stream.getBytes(UTF_8))).isTrue();
        assertThat(McpRequest.isAnswered("id: 1\ndata:\n\n".getBytes(UTF_8))).isFalse();
        assertThat(reply(200, Map.of(), GREETING.replace("\"id\":1", "\"id\":2"))
                        .completesMcp())
                .isFalse();
        assertThat(reply(200, Map.of(), McpRequest.INITIALIZE.json()).completesMcp())
                .isFalse();
    }

    @Test
    void anAgentCardSaysWhereItsAgentIsServed() {
        String card = "{\"name\":\"A\",\"skills\":[],\"supportedInterfaces\":[{\"url\":\"https://x.example/a\"}]}";
        assertThat(reply(200, Map.of(), card)
                        .isAgentCardOf(WebUrl.parse("https://X.example/a").orElseThrow()))
                .isTrue();
        assertThat(reply(200, Map.of(), card)
                        .isAgentCardOf(WebUrl.parse("https://x.example/b").orElseThrow()))
                .isFalse();
        assertThat(reply(404, Map.of(), card).isAgentCard()).isFalse();
        assertThat(reply(200, Map.of(), "{\"name\":\"A\",\"url\":\"https://x.example\"}")
                        .isAgentCard())
                .isFalse();
    }

    @Test
    void whatWasShownOutlastsOurUnknownForThirtyDays() {
        Probe answered = Probe.after(null, tried(ProbeState.ANSWERED, 0));
        Probe unread = Probe.after(answered, tried(ProbeState.UNKNOWN, 30));
        assertThat(unread.shown()).isEqualTo(answered.last());
        assertThat(Probe.after(unread, tried(ProbeState.UNKNOWN, 31)).shown()).isNull();
        assertThat(Probe.after(unread, tried(ProbeState.GONE, 31)).shown()).isEqualTo(tried(ProbeState.GONE, 31));
    }

    private static Probe.Try tried(ProbeState state, int day) {
        return new Probe.Try(Observation.of(state, "so it was"), Instant.EPOCH.plus(Duration.ofDays(day)));
    }

    private static Reply reply(int status, Map<String, String> headers, String body) {
        return new Reply(status, headers, body.getBytes(UTF_8));
    }
}
