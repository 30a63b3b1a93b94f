package dev.counterfoil.indexer.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.indexer.registry.RegistryEvent.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RegistryLogTest {
    private static final Path DATA = Path.of(System.getProperty("counterfoil.home"), "../shared/data/erc8004");

    @Test
    void realLogsDecodeAndOnlyInlineDocumentsGiveNames() throws IOException {
        assumeTrue(Files.isDirectory(DATA));
        JsonNode file =
                Json.MAPPER.readTree(DATA.resolve("ethereum-identity-logs.json").toFile());
        List<RegistryLog> logs = new ArrayList<>();
        file.findParents("topics")
                .forEach(log -> logs.add(RegistryLog.of(real(log)).orElseThrow()));

        assertThat(logs)
                .filteredOn(log -> log.event().kind() == Kind.REGISTERED)
                .hasSize(109);
        assertThat(logs)
                .filteredOn(log -> log.event().kind() == Kind.URI_UPDATED)
                .hasSize(49);
        List<String> named = logs.stream()
                .map(log -> log.value().getBytes())
                .filter(uri -> InlineDocument.name(uri).isPresent())
                .map(uri -> new String(uri, UTF_8))
                .toList();
        assertThat(named)
                .filteredOn(uri -> uri.startsWith("data:application/json;base64,"))
                .hasSize(78);
        assertThat(named).filteredOn(uri -> uri.contains("enc=gzip")).hasSize(15);
        assertThat(named).filteredOn(uri -> !uri.startsWith("data:")).hasSize(3).allMatch(uri -> uri.strip()
                .startsWith("{"));
    }

    @Test
    void realDocumentsGiveTheirNames() throws IOException {
        assumeTrue(Files.isDirectory(DATA));
        List<String> lines = Files.readAllLines(DATA.resolve("registration-documents-by-shape.jsonl"));
        assertThat(lines).hasSize(116);
        for (String line : lines) {
            JsonNode document = Json.MAPPER.readTree(line).path("document");
            String uri = "data:application/json;base64," + Base64.getEncoder().encodeToString(Json.write(document));
            String name = document.path("name").isTextual()
                    ? document.path("name").asText().strip()
                    : "";
            assertThat(InlineDocument.name(uri.getBytes(UTF_8)).orElse("")).isEqualTo(name);
        }
    }

    @Test
    void noDataAndNoTokenIdKeepsAnEventFromDecoding() {
        var random = new Random(3);
        var largest = new Bytes32("0x" + "f".repeat(64));
        List<Bytes32> words = List.of(
                largest,
                Abi.word(0),
                Abi.word(20),
                Abi.word(32),
                Abi.word(64),
                Abi.word(Integer.MAX_VALUE),
                Abi.word(1L << 32));
        for (int i = 0; i < 5000; i++) {
            var data = new StringBuilder("0x");
            random.ints(random.nextInt(7), 0, words.size())
                    .forEach(word -> data.append(words.get(word).hex(), 2, 66));
            data.append("ff".repeat(random.nextInt(3)));
            Bytes32 event = random.nextBoolean() ? RegistryLog.METADATA_SET : RegistryLog.REGISTERED;
            var log = new Log(
                    Address.ZERO, List.of(event, largest, largest), data.toString(), 1, largest, largest, 0, null);

            assertThat(RegistryLog.of(log).orElseThrow().event().tokenId().bitCount())
                    .isEqualTo(256);
        }
    }

    private static Log real(JsonNode log) {
        List<Bytes32> topics = new ArrayList<>();
        log.path("topics").forEach(topic -> topics.add(Bytes32.parse(topic.asText())));
        return new Log(
                Address.parse(log.path("address").asText()),
                topics,
                log.path("data").asText(),
                log.path("blockNumber").asLong(),
                Bytes32.parse(log.path("blockHash").asText()),
                Bytes32.parse(log.path("transactionHash").asText()),
                log.path("logIndex").asLong(),
                null);
    }
}
