package dev.counterfoil.cli.witness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.core.value.Json;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which agent a command is about. */
final class About {
    @Parameters(paramLabel = "AGENT", description = "Enrolled name, wallet, token id or slug.")
    String agent = "";

    @Option(names = "--chain", paramLabel = "CHAIN", description = "Needed when the server follows several.")
    String chain = "";

    /** What is still being indexed is no answer. */
    JsonNode ask(ClientOptions client, String path, String parameter) {
        return Json.read(
                client.reader().bytes(path + parameter + "=" + Api.escape(agent) + "&chain=" + Api.escape(chain)),
                JsonNode.class);
    }
}
