package dev.counterfoil.acceptance.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Scripts;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One running demo that these tests share, and a portal in a process of its own that has no database. */
final class Demo implements AutoCloseable {
    final Path data = Product.newFolder("portal-demo");
    final JsonNode file;
    final Devnet chain;
    final Api operator;
    final Service portal;

    private final Child process = Product.command(
            Map.of("COUNTERFOIL_ANONYMOUS_BURST", "100000"), "demo", "--port", "0", "--data", data.toString());

    private Demo() {
        process.awaitOutput("Ctrl-C stops it");
        try {
            file = Json.MAPPER.readTree(data.resolve("demo.json").toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        chain = Devnet.attach(URI.create(text("/rpc_url")));
        operator = new Api(text("/url"), text("/operator_token"));
        portal = Service.start(
                        "portal-service",
                        "",
                        "",
                        Map.of(
                                "COUNTERFOIL_PORTAL_API_URL",
                                text("/url"),
                                "JDK_JAVA_OPTIONS",
                                "-XX:TieredStopAtLevel=1"))
                .awaitReady();
    }

    String text(String pointer) {
        return file.requiredAt(pointer).asText();
    }

    /** With a budget of $1 a day. Gives its key, once the Gate can judge it. */
    String enrol(String name, Object... wallets) {
        new Client(operator.url(), operator.token()).putDailyBudget(name, "1");
        String key = new Client(operator.url(), operator.token())
                .post("/api/agents", Map.of("name", name, "policy_name", name, "wallets", List.of(wallets)))
                .json()
                .path("key")
                .asText();
        awaitHistory(name);
        return key;
    }

    void awaitHistory(String agent) {
        process.await("its history", () -> operator.get("/api/agents/" + agent)
                .ok()
                .path("backfilled")
                .asBoolean());
    }

    /** Each call is a tool's name and its arguments, with single quotes for double ones. */
    JsonNode mcp(String token, String... calls) {
        return printed(Scripts.node(
                "mcp-tools.mjs",
                portal.url() + "/mcp",
                token,
                List.of(calls).toString().replace('\'', '"')));
    }

    static JsonNode printed(Child script) {
        assertThat(script.exitCode()).as("%s", script).isZero();
        return Json.read(script.out().getBytes(UTF_8), JsonNode.class);
    }

    @Override
    public void close() {
        portal.close();
        process.close();
    }

    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
            return parameter.getParameter().getType() == Demo.class;
        }

        @Override
        public Demo resolveParameter(ParameterContext parameter, ExtensionContext test) {
            return test.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Demo.class, type -> new Demo(), Demo.class);
        }
    }
}
