package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static io.restassured.RestAssured.given;
import static io.restassured.RestAssured.post;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.devnet.Abi;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Feedback;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ClaimSweepTest extends ClaimStory {
    private static final Bytes32 NO_HASH = Document.NONE.hash();
    private static final Document PROSE = new Document("data:text/plain,Good", NO_HASH);

    @Test
    void eachRungIsReachedAndNoFurther() throws IOException {
        Host host = host();
        Document review = host.serve("/review", Map.of("agentId", agent.id(), "value", 90));
        byte[] bytes = host.files.get("/review");
        String pinned = "/ipfs/f01551220" + HexFormat.of().formatHex(Hashes.sha256(bytes));
        String forged = "/ipfs/f01551220" + "00".repeat(32);
        host.files.putAll(Map.of(pinned, bytes, forged, bytes));

        List<Feedback> feedbacks = List.of(
                        new Document("tinybanana", NO_HASH),
                        new Document(host.url("/lost"), review.hash()),
                        new Document(review.uri(), NO_HASH),
                        new Document(review.uri(), Abi.keccak("something else")),
                        new Document(host.url(forged), NO_HASH),
                        host.serve("/odd", Map.of("mood", "fine")),
                        new Document(host.url(pinned), NO_HASH),
                        review,
                        PROSE)
                .stream()
                .map(this::rates)
                .toList();

        assertThat(feedbacks)
                .map(feedback -> say(verdict(feedback), "rung", "outcome", "code"))
                .containsExactly(
                        "declared unknown malformed_uri",
                        "declared unknown gone",
                        "resolvable unknown no_commitment",
                        "resolvable unknown hash_mismatch",
                        "resolvable unknown cid_unverified",
                        "intact unknown unknown_shape",
                        "parsed no_claim no_payment_cited",
                        "parsed no_claim no_payment_cited",
                        "parsed no_claim no_payment_cited");
        assertThat(say(verdict(feedbacks.get(5)), "quoted/0/untrusted", "quoted/0/text"))
                .isEqualTo("true mood");
        assertThat(say(verdict(feedbacks.get(6)), "commitment")).isEqualTo("cid");
    }

    @Test
    void aCompressedInlineDocumentMayBeHashedAsItsContentItsGzipOrItsUri() throws IOException {
        byte[] content = "Good".getBytes(UTF_8);
        byte[] gzip = AgentSite.gzip(content);
        String uri = "data:text/plain;enc=gzip;base64," + Base64.getEncoder().encodeToString(gzip);

        List<Feedback> feedbacks = Stream.of(content, gzip, uri.getBytes(UTF_8))
                .map(hashed -> rates(new Document(uri, Bytes32.of(Hashes.keccak256(hashed)))))
                .toList();

        assertThat(feedbacks)
                .map(feedback -> say(verdict(feedback), "commitment", "hash_scheme"))
                .containsExactly("inline keccak256", "inline keccak256_of_compressed", "inline keccak256_of_uri");
    }

    @Test
    void anOutageLeavesAVerdictStandingAndAChangedDocumentDoesNot() throws IOException {
        Host host = host();
        Document document =
                host.serve("/review", proof(rater.pays(seller, usd("1")).hash(), seller));
        chain.blocks().mine(3);
        Feedback feedback = rates(document);
        String proved = say(verdict(feedback), "id");

        checkAgain();
        host.down = true;
        checkAgain();
        checkAgain();
        assertThat(say(verdict(feedback), "id", "grounded", "interrupted/code"))
                .isEqualTo(proved + " true not_fetched");

        host.down = false;
        checkAgain();
        assertThat(say(verdict(feedback), "id", "interrupted")).isEqualTo(proved + " null");

        host.serve("/review", Map.of("value", 0));
        checkAgain();
        host.serve("/review", Map.of("value", 1));
        checkAgain();
        assertThat(say(verdict(feedback), "first_outcome", "outcome", "grounded"))
                .isEqualTo("true unknown null");
        assertThat(each(history(feedback), "code", "stood", "checks"))
                .containsExactly("paid true 3", "not_fetched false 2", "hash_mismatch true 2");
    }

    @Test
    void anUnknownIsTriedAgainSoonThenMoreSlowlyAndOnceSettledWeekly() throws IOException {
        Host host = host();
        host.down = true;
        Feedback feedback = rates(host.serve("/review", "Good"));
        assertThat(code(feedback)).isEqualTo("not_fetched");
        String wait = "select round(extract(epoch from due_at - checked_at) / 60) from finding.claim where block = ?";
        long block = feedback.given().block();
        assertThat(postgres.sql(wait, block)).containsExactly("1");
        checkAgain();
        assertThat(postgres.sql(wait, block)).containsExactly("4");

        host.down = false;
        postgres.sql("update finding.claim set due_at = now() where block = ?", block);
        verdict(rates(PROSE));

        eventually(() -> assertThat(postgres.sql(wait, block)).containsExactly("10080"));
    }

    @Test
    void aHostThatHangsHoldsUpNoOtherClaim() throws IOException {
        Host slow = host();
        slow.answering = new CompletableFuture<>();
        Feedback stuck = rates(slow.serve("/1", "Good"));
        rates(slow.serve("/2", "Good"));
        eventually(() -> assertThat(slow.asked).isDone());

        assertThat(code(rates(host().serve("/quick", "Good")))).isEqualTo("no_payment_cited");
        assertThat(code(cites(rater.pays(seller, usd("1")).hash()))).isEqualTo("paid");
        assertThat(say(detail(stuck), "feedback/verdict")).isEqualTo("null");

        slow.answering.complete(null);
        assertThat(code(stuck)).isEqualTo("no_payment_cited");
    }

    @Test
    void rebuildingTheIndexOrTheSweepsOwnTablesLosesNoVerdictAndDoublesNone() {
        Bytes32 payment = rater.pays(seller, usd("1")).hash();
        Feedback feedback = cites(payment);
        assertThat(say(verdict(feedback), "provisional")).isEqualTo("true");
        chain.blocks().mine(3);
        checkAgain();
        String before = say(verdict(feedback), "id", "grounded", "provisional");
        assertThat(before).endsWith("true false");

        indexer.close();
        postgres.sql("drop schema chain cascade");
        indexer = start(plan -> plan);
        assertThat(say(verdict(feedback), "id", "grounded", "provisional")).isEqualTo(before);

        postgres.sql(
                "delete from finding.claim where block = ?", feedback.given().block());
        postgres.sql("delete from finding.claim_cursor");
        run("");
        assertThat(say(verdict(feedback), "id", "grounded", "provisional")).isEqualTo(before);
        assertThat(history(feedback)).hasSize(1);
    }

    @Test
    void aFeedbackThatTakesAnothersPlaceInAReorgGetsItsOwnVerdict() {
        Bytes32 payment = rater.pays(seller, usd("1")).hash();
        Feedback honest = cites(payment);
        var fork = chain.blocks().snapshot();
        Feedback dropped = cites(payment);
        verdict(dropped);
        String claim = say(detail(dropped), "feedback/claim_id");
        assertThat(say(verdict(honest), "cited_by_others")).isEqualTo("true");

        chain.blocks().revert(fork);
        Feedback replacement = rates(PROSE);
        chain.blocks().mine(1);

        assertThat(replacement.index()).isEqualTo(dropped.index());
        assertThat(code(replacement)).isEqualTo("no_payment_cited");
        assertThat(history(replacement)).hasSize(1);
        eventually(() -> assertThat(say(verdict(honest), "cited_by_others")).isEqualTo("false"));
        assertThat(each(read("/api/index/claims/" + claim).path("items"), "code"))
                .containsExactly("paid");
    }

    @Test
    void twoReplicasAndARepeatedCommitRecordEachVerdictOnce() {
        verdict(rates(PROSE));
        long block = chain.blocks().head();
        String records = """
                select count(*) || ' of ' || count(distinct c.id) from finding.claim c
                join ledger.indexer_record on subject = 'claim:' || encode(c.id, 'hex') where block = ? and log_index > 0""";
        indexer.close();
        try {
            postgres.sql("""
                    insert into chain.feedback (chain_id, block, log_index, value_decimals, tx_hash, token_id, client,
                                                feedback_index, value, tag1_hash, hash, tag1, tag2, endpoint, uri)
                    select chain_id, block, n, 0, tx_hash, token_id, client, n + 1, 1, tag1_hash, hash, '', '', '', uri
                    from chain.feedback, generate_series(1, 2500) n where block = ?""", block);
            parts.sweepAsAnotherReplica();
            assertThat(postgres.sql(records, block)).containsExactly("2500 of 2500");

            postgres.sql(
                    "update finding.claim set lane = 'held', due_at = 'epoch' where block = ? and log_index = 1",
                    block);
            assertThat(parts.commitTwice("held")).containsExactly(1, 0);
            assertThat(postgres.sql(records, block)).containsExactly("2500 of 2500");
        } finally {
            postgres.sql("delete from chain.feedback where block = ? and log_index > 0", block);
            postgres.sql("delete from finding.claim where block = ? and log_index > 0", block);
        }
    }

    @Test
    void aRunFromCronTakesUpWhatIsNewAndLeavesWhatFallsDueAfterItsStart() {
        Feedback feedback = rates(PROSE);
        verdict(feedback);
        long block = feedback.given().block();
        var due = parts.dueForCron("cron");
        try {
            postgres.sql("update finding.claim set lane = 'cron', due_at = now() where block = ?", block);
            assertThat(due.getAsInt()).isZero();

            postgres.sql("update finding.claim set due_at = default where block = ?", block);
            assertThat(due.getAsInt()).isOne();
        } finally {
            postgres.sql("update finding.claim set lane = 'chain:inline' where block = ?", block);
        }
    }

    @Test
    void onlyAnAdminRunsTheSweepAndItIsDoneWhenItAnswers() {
        Feedback feedback = rates(PROSE);
        verdict(feedback);

        post("/api/index/claims/run").then().statusCode(401);
        given().auth()
                .oauth2(operator.token())
                .post("/api/index/claims/run")
                .then()
                .statusCode(403);
        run("");

        JsonNode history = history(feedback);
        assertThat(each(history, "checks")).containsExactly("2");
        assertThat(postgres.sql("select succeeded::text from worker.run where name = 'index.claims'"))
                .containsExactly("true");
    }
}
