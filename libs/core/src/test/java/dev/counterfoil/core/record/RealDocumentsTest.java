package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.counterfoil.core.uri.DocumentUri;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Documents that were registered on Ethereum and Base. Nothing here can make a request. */
class RealDocumentsTest {
    private static final Path DATA = Path.of(System.getProperty("counterfoil.home"), "../shared/data/erc8004");
    private static final Address REGISTRY = Address.parse("0x8004A169FB4a3325136EB29fA0ceB6D2e539a432");
    private static final ObjectMapper PLAIN = new ObjectMapper();

    @BeforeEach
    void needsTheData() {
        assumeTrue(Files.isDirectory(DATA));
    }

    @Test
    void everyShapeOfDocumentIsReadAsExpected() throws IOException {
        List<String> read = new ArrayList<>();
        for (String line : Files.readAllLines(DATA.resolve("registration-documents-by-shape.jsonl"))) {
            JsonNode entry = PLAIN.readTree(line);
            long chain = entry.path("chain").asText().equals("base") ? 8453 : 1;
            read.add(summary(
                    PLAIN.writeValueAsBytes(entry.get("document")),
                    chain,
                    entry.path("agentId").bigIntegerValue()));
        }
        assertThat(read).hasSize(116).containsExactlyElementsOf(expected("documents.txt"));
    }

    @Test
    void everyInlineDocumentOfTheLogsIsReadAsExpected() throws IOException {
        JsonNode logs =
                PLAIN.readTree(DATA.resolve("ethereum-identity-logs.json").toFile());
        List<String> read = Stream.of("registeredLogs", "uriUpdatedLogs")
                .flatMap(kind -> logs.get(kind).valueStream())
                .map(log -> DocumentUri.read(uri(log)) instanceof DocumentUri.Inline inline
                        ? summary(
                                inline.content(),
                                1,
                                new BigInteger(log.at("/topics/1").asText().substring(2), 16))
                        : "not_inline")
                .toList();
        assertThat(read).hasSize(158).containsExactlyElementsOf(expected("logs.txt"));
    }

    private static byte[] uri(JsonNode log) {
        byte[] data = HexFormat.of().parseHex(log.path("data").asText().substring(2));
        return Arrays.copyOfRange(data, 64, 64 + ByteBuffer.wrap(data).getInt(60));
    }

    private static String summary(byte[] document, long chainId, BigInteger agentId) {
        Reading reading = Reading.of(document);
        RegistrationFile file = reading.file();
        assertThat(Json.read(Json.write(file), RegistrationFile.class)).isEqualTo(file);
        if (file.form() != RegistrationFile.Form.DESCRIPTION) {
            return file.form().name().toLowerCase(Locale.ROOT);
        }
        String departures = file.departures().stream()
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .sorted()
                .collect(Collectors.joining(","));
        return Stream.of(
                        file.form(),
                        Reading.rawName(document).map(RealDocumentsTest::crc).orElse("-"),
                        file.services().size(),
                        file.servicesWithEndpoint(),
                        reading.endpoints().size(),
                        flag(file.x402()),
                        flag(file.active()),
                        file.supportedTrust().size(),
                        flag(file.pointsBackAt(new RegistrationFile.Pointer(chainId, REGISTRY, agentId))),
                        departures.isEmpty() ? "-" : departures)
                .map(String::valueOf)
                .collect(Collectors.joining(" "))
                .toLowerCase(Locale.ROOT);
    }

    private static String flag(Boolean value) {
        return value == null ? "-" : value ? "yes" : "no";
    }

    private static String crc(String text) {
        var crc = new CRC32();
        crc.update(text.getBytes(UTF_8));
        return "%08x".formatted(crc.getValue());
    }

    private static List<String> expected(String name) throws IOException {
        try (var in = RealDocumentsTest.class.getResourceAsStream("/record/" + name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
    }
}
