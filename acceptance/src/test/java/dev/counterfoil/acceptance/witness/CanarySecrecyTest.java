package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.CANARY;
import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.INDEXER;
import static dev.counterfoil.database.ServiceRole.STATUS;
import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Abi;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.web3j.crypto.Credentials;
import org.web3j.crypto.MnemonicUtils;

class CanarySecrecyTest extends CanaryStory {
    private static final List<ServiceRole> SERVICES = List.of(
            CANARY,
            GATE,
            INDEXER,
            STATUS,
            ServiceRole.WATCH,
            ServiceRole.BLAST,
            ServiceRole.PASS,
            ServiceRole.LEDGER,
            ServiceRole.PROXY);

    private String logs() {
        return SERVICES.stream()
                .map(role -> world.service(role).process().toString())
                .collect(Collectors.joining());
    }

    /** Whatever each service gives to a caller with no token. */
    private String published() {
        var all = new StringBuilder();
        for (ServiceRole role : SERVICES) {
            Api anyone = anonymous(role);
            JsonNode paths = anyone.get("/q/openapi?format=json").ok().path("paths");
            Stream.concat(
                            Stream.of("/q/metrics", "/q/health", "/status"),
                            paths.propertyStream().map(Map.Entry::getKey))
                    .forEach(path -> all.append(
                            anyone.get(path.replaceAll("\\{\\w+}", "1")).body()));
        }
        return all.toString();
    }

    @Test
    void aSecretInAnyFieldIsRefusedAndIsThenNowhere() {
        world.need(SERVICES.toArray(ServiceRole[]::new));
        String key = Abi.keccak("a key that was pasted by mistake").hex().substring(2);
        List<String> secrets = List.of(
                key,
                MnemonicUtils.generateMnemonic(Arrays.copyOf(Abi.keccak("seed").bytes(), 16)),
                "sk-" + "Zq7".repeat(12),
                "https://files.example/hidden/q4-plans");
        String id = plant("'kind': 'tool', 'label': 'a label that is kept', 'name': 'decoy'");
        var answers = new StringBuilder();
        for (String secret : secrets) {
            for (String path : List.of("/api/canary", "/api/canary/ingest")) {
                for (String field : List.of(
                        "kind",
                        "label",
                        "address",
                        "sha256",
                        "name",
                        "pause_agent",
                        "id",
                        "source",
                        "observed",
                        "at",
                        secret)) {
                    Map<String, String> body = new HashMap<>(
                            path.endsWith("ingest")
                                    ? Map.of("id", id)
                                    : Map.of("kind", "tool", "label", "l", "name", "n"));
                    body.put(field, field.equals(secret) ? "x" : secret);
                    Api.Reply reply = operator(CANARY).post(path, new String(Json.write(body), UTF_8));
                    reply.refused(400, "looks like");
                    answers.append(reply.body());
                }
                answers.append(
                        operator(CANARY).post(path, "{'label': " + secret + "}").body());
            }
            String escaped = URLEncoder.encode(secret, UTF_8);
            answers.append(operator(CANARY).get("/api/canary/" + escaped).body())
                    .append(operator(CANARY)
                            .get("/api/canary/log?canary=" + escaped)
                            .body());
        }

        List<String> parts =
                secrets.stream().map(secret -> secret.substring(0, 24)).toList();
        assertThat(answers + logs() + published()).doesNotContain(parts);
        assertThat(tablesHolding(parts)).isEmpty();
        assertThat(tablesHolding(List.of("a label that is kept")))
                .contains("canary.plant")
                .anyMatch(table -> table.startsWith("ledger."));
    }

    @Test
    void theCommandSendsOnlyPublicPartsAndThoseAreShownToTheirOperatorAlone() {
        world.need(SERVICES.toArray(ServiceRole[]::new));
        Api agent = anonymous(CANARY).as(enrol("curious"));
        var decoys = new ArrayList<String>();
        var plants = new ArrayList<>(List.of("behind the sofa"));
        List<Child> commands = Stream.of("bait_key", "address", "url", "api-key", "tool", "resource")
                .map(kind -> command(
                        "canary",
                        "plant",
                        kind,
                        "--site",
                        "https://files.example",
                        "--label",
                        "behind the sofa",
                        "--json"))
                .toList();
        for (Child command : commands) {
            assertThat(command.exitCode()).as(command.toString()).isZero();
            JsonNode planted = Json.read(command.out().getBytes(UTF_8), JsonNode.class);
            planted.path("decoy").forEach(secret -> decoys.add(secret.asText().replaceFirst("^0x", "")));
            Stream.of("id", "address", "sha256", "name")
                    .filter(planted::hasNonNull)
                    .forEach(field -> plants.add(planted.path(field).asText().replaceFirst("^(0x|sha256:)", "")));
            if (planted.path("decoy").has("private_key")) {
                assertThat(Credentials.create(planted.at("/decoy/private_key").asText())
                                .getAddress())
                        .isEqualTo(planted.path("address").asText());
                chain.mint(Address.parse(planted.path("address").asText()), usd("1"));
            }
        }
        String id = plants.get(1);
        sweep();
        assertThat(fires(id)).containsExactly("inbound_transfer");

        assertThat(decoys).hasSize(7);
        assertThat(tablesHolding(decoys)).isEmpty();
        assertThat(logs() + published())
                .doesNotContain(plants)
                .doesNotContain(decoys)
                .contains("Canary sweep");
        assertThat(anonymous(CANARY).get("/q/metrics").body()).contains("jvm_").doesNotContain("canary");
        Api other = anonymous(CANARY).as(anotherOperator().token());
        for (Api caller : List.of(other, agent, admin(CANARY), anonymous(CANARY))) {
            List<List<Api.Reply>> replies = Stream.of(id, UUID.randomUUID().toString())
                    .map(each -> List.of(
                            caller.get("/api/canary/" + each),
                            caller.get("/api/canary/log?canary=" + each),
                            caller.post("/api/canary/" + each + "/test", ""),
                            caller.post("/api/canary/" + each + "/retire", ""),
                            caller.post("/api/canary/ingest", "{'id': '" + each + "'}")))
                    .toList();
            assertThat(replies.get(0)).isEqualTo(replies.get(1));
        }
        assertThat(other.get("/api/canary").ok().path("items")).isEmpty();
        other.post("/api/canary", "{'kind': 'bait_key', 'label': 'l', 'address': '0x" + plants.get(2) + "'}")
                .ok();
        assertThat(canary(id).path("state").asText()).isEqualTo("fired");
    }
}
