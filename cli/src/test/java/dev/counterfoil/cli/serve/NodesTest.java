package dev.counterfoil.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.cli.StandIn;
import dev.counterfoil.cli.StandIn.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodesTest {
    private static final Answer BASE = new Answer(200, "{\"result\":\"0x2105\"}");
    private static final Answer BUSY = new Answer(429, "Too Many Requests");

    @TempDir
    Path data;

    @Test
    void aUserAndPasswordInTheUrlAreSentAsBasicAuthentication() throws IOException {
        try (var node = new StandIn(BASE)) {
            String url = node.url().replace("//", "//user:p%40ss@");

            assertThat(identify(url)).isEqualTo("8453=" + url);
            assertThat(node.authorizations()).containsExactly("Basic dXNlcjpwQHNz");
        }
    }

    @Test
    void aNodeAtItsRateLimitIsAskedAgain() throws IOException {
        try (var node = new StandIn(BUSY, BUSY, BASE)) {
            assertThat(identify(node.url())).isEqualTo("8453=" + node.url());
        }
    }

    @Test
    void aNodeThatKeepsRefusingIsGivenUpWithoutNamingItsPassword() throws IOException {
        try (var node = new StandIn(BUSY)) {
            assertThatThrownBy(() -> identify(node.url().replace("//", "//user:hunter2@")))
                    .hasMessageContaining("gave no chain id (HTTP 429)")
                    .hasMessageNotContaining("hunter2");
            assertThat(node.authorizations()).hasSize(5);
        }
    }

    private String identify(String url) throws IOException {
        return Nodes.identify(List.of(Nodes.Node.parse(url)), data.resolve("nodes.json"));
    }
}
