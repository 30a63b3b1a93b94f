package dev.counterfoil.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A running {@code counterfoil serve}, on a free loopback port. */
public record Serve(Child process, Path data, JsonNode credentials) implements AutoCloseable {
    /** Returns once the command has said that it is ready. */
    public static Serve start(Path data, String rpc, String... flags) throws IOException {
        String[] arguments = Stream.concat(Stream.of("serve", "--port", "0", "--rpc", rpc), Stream.of(flags))
                .toArray(String[]::new);
        // The data folder is usually a temporary one, and a failed test needs the server's log.
        var environment = Map.of(
                "COUNTERFOIL_DATA", data.toString(),
                "QUARKUS_LOG_FILE_ENABLED", "true",
                "QUARKUS_LOG_FILE_PATH", Child.newLog("server", ".log").toString());
        Child process = Product.command(environment, arguments).awaitOutput("check shopper");
        return new Serve(process, data, Json.MAPPER.readTree(Files.readAllBytes(data.resolve("credentials.json"))));
    }

    public String url() {
        return credentials.path("url").asText();
    }

    public Client operator() {
        return new Client(url(), credentials.path("operator_token").asText());
    }

    /** The server that the command launched. */
    public ProcessHandle server() {
        return process.handle().children().findFirst().orElseThrow();
    }

    public ProcessHandle postgres() throws IOException {
        String pid =
                Files.readAllLines(data.resolve("postgres/data/postmaster.pid")).get(0);
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    @Override
    public void close() {
        process.close();
    }
}
