package dev.counterfoil.indexer;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.nullValue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.devnet.Blocks;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.indexer.registry.EventTable;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the three registries emit, and what an upgraded one could. */
@QuarkusTest
class EventsTest extends IndexerTest {
    private static final String NEW_FEEDBACK = "0x6a4a61743519c9d648a14e6493f47dbe3ff1aa29e7785c96c8326a205e58febc";
    private static final String REVOKED = "0x25156fd3288212246d8b008d5921fde376c71ed14ac2e072a506eb06fde6d09d";
    private static final String RESPONSE = "0xb1c6be0b5b8aef6539e2fac0fd131a2faa7b49edf8e505b5eb0ad487d56051d4";
    private static final String REQUEST = "0x530436c3634a98e1e626b0898be2f1e9980cc1bd2a78c07a0aba52d0a48a5059";
    private static final String ANSWER = "0xafddf629e874ccc3963b6a888c477bd464a6c8525024fc88759ea3b2326349ae";
    private static final String ONES = Emitter.word(BigInteger.ONE.negate());

    private Emitter emitter;
    private Blocks.Snapshot before;

    @BeforeEach
    void keepTheChainClean() {
        emitter = new Emitter(chain, chain.wallet());
        before = chain.blocks().snapshot();
    }

    @AfterEach
    void takeItAllBack() {
        long head = chain.blocks().head();
        chain.blocks().revert(before);
        long ancestor = chain.blocks().head();
        chain.blocks().mine((int) (head - ancestor) + 1);
        indexed();
        for (String table : EventTable.allTables()) {
            assertThat(postgres.sql("select 1 from chain." + table + " where block > ?", ancestor))
                    .as(table)
                    .isEmpty();
        }
    }

    @Test
    void feedbackIsStoredWithItsRevocationAndItsResponses() {
        var agent = chain.register(chain.wallet(), "Rated");
        Wallet client = chain.wallet();
        agent.ratedBy(client, 1, "ownerVerified");
        var second = agent.ratedBy(client, -748, "uptime", Document.inline(Map.of("note", "slow")));
        second.answeredBy(agent.owner(), Document.inline(Map.of("reply", "mended")));
        second.revoke();
        indexed();

        assertThat(postgres.sql("""
                        select concat_ws(' ', feedback_index, value, encode(tag1, 'escape'), length(uri) > 0,
                            (select count(*) from chain.feedback_revocation r
                             where (r.token_id, r.client, r.feedback_index) = (f.token_id, f.client, f.feedback_index)),
                            (select count(*) from chain.feedback_response r
                             where (r.token_id, r.client, r.feedback_index) = (f.token_id, f.client, f.feedback_index)))
                        from chain.feedback f where token_id = ? order by block""", agent.id())).containsExactly("1 1 ownerVerified f 0 0", "2 -748 uptime t 1 1");
        assertThat(event(second.given()))
                .containsEntry("tag1_hash", Abi.hash("uptime").hex());
    }

    @Test
    void aValidationWithNoAnswerIsNotAnAnswerOfZero() {
        var agent = chain.register(chain.wallet(), "Validated");
        Wallet validator = chain.wallet();
        Bytes32 request = Abi.hash("a request");
        String ask = "validationRequest(address,uint256,string,bytes32)";
        String answer = "validationResponse(bytes32,uint8,string,bytes32,string)";
        agent.owner().calls(Devnet.VALIDATION, ask, validator, agent.id(), "ipfs://work\u202e", request);
        validator.calls(Devnet.VALIDATION, answer, request, 90, "", Document.NONE.hash(), "soft");
        validator.calls(Devnet.VALIDATION, answer, request, 0, "", Document.NONE.hash(), "hard");
        agent.owner().calls(Devnet.VALIDATION, ask, validator, agent.id(), "", Abi.hash("another"));
        registered(agent);

        String path = "/api/index/validations?limit=1&agent=" + agent.id();
        String next = get(path)
                .then()
                .body("items.uri.text", contains("ipfs://work"))
                .body("items.answers", contains(2))
                .body("items.answer.response", contains(0))
                .body("items[0].answer.tag.untrusted", equalTo(true))
                .extract()
                .path("next_cursor");
        get(path + "&cursor=" + next).then().body("items.answers", contains(0)).body("items[0].answer", nullValue());
        get("/api/index/validations/" + request + "/answers").then().body("items.response", contains(90, 0));
        get("/api/index/validations/0x12/answers").then().statusCode(400);
    }

    @Test
    void anyBytesAndAnyNumberAreServedExactlyAsTheyWereEmitted() {
        byte[] tag = {0, (byte) 0xff, (byte) 0xc0, '\'', '\\', (byte) 0xed, (byte) 0xa0, (byte) 0x80};
        byte[] uri = new byte[200_000];
        new Random(5).nextBytes(uri);
        BigInteger index = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
        BigInteger value = BigInteger.TWO.pow(127).negate();
        Mined mined = emitter.emit(
                Devnet.REPUTATION,
                List.of(NEW_FEEDBACK, ONES, Bytes32.of(Devnet.USDC).hex(), ONES),
                Emitter.encode(index, value, 255, tag, new byte[0], tag, uri, -1));
        indexed();

        assertThat(event(mined))
                .containsEntry("token_id", Devnet.UNLIMITED.toString())
                .containsEntry("feedback_index", index.toString())
                .containsEntry("value", value.toString())
                .containsEntry("value_decimals", "255")
                .containsEntry("tag1", "0x" + HexFormat.of().formatHex(tag))
                .containsEntry("tag2", "0x")
                .containsEntry("uri", "0x" + HexFormat.of().formatHex(uri))
                .containsEntry("hash", ONES);
        get("/api/index/events/" + mined.block() + "/1").then().statusCode(404);
    }

    @Test
    void noLogOfAnyShapeStopsTheIndexerAndEachIsKept() {
        var random = new Random(8);
        List<String> words = Stream.of(0, 1, 32, 64, 96, 255, 256, Integer.MAX_VALUE, -1)
                .map(number -> Emitter.word(BigInteger.valueOf(number)))
                .toList();
        Map<String, Address> events = new TreeMap<>(Map.of(
                NEW_FEEDBACK,
                Devnet.REPUTATION,
                REVOKED,
                Devnet.REPUTATION,
                RESPONSE,
                Devnet.REPUTATION,
                REQUEST,
                Devnet.VALIDATION,
                ANSWER,
                Devnet.VALIDATION,
                TokenEvent.TRANSFER.hex(),
                Devnet.IDENTITY,
                Abi.hash("Registered(uint256,string,address)").hex(),
                Devnet.IDENTITY,
                Abi.hash("MetadataSet(uint256,string,string,bytes)").hex(),
                Devnet.IDENTITY));
        long first = chain.blocks().head() + 1;
        events.forEach((event, registry) -> {
            for (int i = 0; i < 8; i++) {
                var topics = new ArrayList<>(List.of(event));
                random.ints(Math.min(3, i), 0, words.size()).forEach(word -> topics.add(words.get(word)));
                var data = new StringBuilder("0x");
                random.ints(random.nextInt(10), 0, words.size()).forEach(word -> data.append(words.get(word), 2, 66));
                emitter.emit(registry, topics, data + "ff".repeat(random.nextInt(2)));
            }
        });
        // Another contract's look-alike event, and one registry's event from another, are nobody's.
        emitter.emit(chain.wallet().address(), List.of(REVOKED, words.get(0), words.get(1), words.get(1)), "0x");
        emitter.emit(Devnet.VALIDATION, List.of(REVOKED, words.get(0), words.get(1), words.get(1)), "0x");
        indexed();

        String kept = EventTable.allTables().stream()
                .map(table -> "select block from chain." + table)
                .collect(Collectors.joining(" union all ", "select count(*) from (", ") kept where block >= ?"));
        assertThat(postgres.sql(kept, first)).containsExactly("64");
        assertThat(postgres.sql("select 1 from chain.malformed_log")).isNotEmpty();
    }

    @Test
    void realLogsComeThroughTheNodeAndTheIndexUnchanged() throws IOException {
        Path data =
                Path.of(System.getProperty("counterfoil.home"), "../shared/data/erc8004/ethereum-identity-logs.json");
        assumeTrue(Files.exists(data));
        // Stopped meanwhile, since these ids are the local chain's own and would lend its agents the real URLs.
        indexer.close();
        Map<Mined, JsonNode> replayed = new LinkedHashMap<>();
        for (JsonNode log : Json.MAPPER.readTree(data.toFile()).findParents("topics")) {
            List<String> topics = new ArrayList<>(
                    log.path("topics").valueStream().map(JsonNode::asText).toList());
            topics.set(1, Emitter.word(new BigInteger(topics.get(1).substring(2), 16).setBit(128)));
            replayed.put(emitter.emit(Devnet.IDENTITY, topics, log.path("data").asText()), log);
        }
        indexer = start(plan -> plan);
        indexed();

        assertThat(replayed).hasSize(158).allSatisfy((mined, log) -> {
            Map<String, String> event = event(mined);
            assertThat(Emitter.encode(
                            (Object) HexFormat.of().parseHex(event.get("value").substring(2))))
                    .isEqualTo(log.path("data").asText());
            assertThat(new BigInteger(event.get("token_id")).clearBit(128))
                    .isEqualTo(new BigInteger(log.at("/topics/1").asText().substring(2), 16));
            assertThat(log.at("/topics/2").asText()).endsWith(event.get("actor").substring(2));
        });
    }

    private static Map<String, String> event(Mined mined) {
        return get("/api/index/events/" + mined.block() + "/0")
                .then()
                .statusCode(200)
                .extract()
                .path("fields");
    }
}
