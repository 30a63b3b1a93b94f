package dev.counterfoil.cli.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.StandIn;
import dev.counterfoil.cli.StandIn.Answer;
import dev.counterfoil.cli.client.Api;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class PutPolicyCommandTest {
    private static final Answer STORED = new Answer(200, """
            {"name": "daily", "version": 3, "extends": "strict", "shadow": true,
             "constraints": [{"type": "payment.budget", "max_usd": "50"}]}""");

    @Test
    void aNewLimitReplacesTheConstraintsAndKeepsTheParentAndShadow() throws IOException {
        assertThat(document(STORED, "daily --budget 60")).hasToString("""
                {"extends":"strict","shadow":true,"constraints":[{"type":"payment.budget","max_usd":"60"}]}""");
    }

    @Test
    void flagsOverrideWhatIsKept() throws IOException {
        JsonNode policy = document(STORED, "daily --budget 60 --extends recommended --no-shadow");

        assertThat(policy.path("extends").asText()).isEqualTo("recommended");
        assertThat(policy.path("shadow")).hasToString("false");
    }

    @Test
    void aNewPolicyHasOnlyWhatItsFlagsSay() throws IOException {
        JsonNode policy = document(new Answer(404, "{\"code\":\"not_found\"}"), "daily --budget 60");

        assertThat(policy.fieldNames()).toIterable().containsExactly("constraints");
    }

    @Test
    void aPolicyThatCannotBeReadIsNotTakenForANewOne() {
        var down = new Answer(503, "{\"code\":\"unavailable\",\"detail\":\"the database is down\"}");

        assertThatThrownBy(() -> document(down, "daily --budget 60")).hasMessageContaining("the database is down");
    }

    private static JsonNode document(Answer stored, String words) throws IOException {
        try (var server = new StandIn(stored)) {
            return CommandLine.populateCommand(new PutPolicyCommand(), words.split(" "))
                    .document(new Api(server.url(), null));
        }
    }
}
