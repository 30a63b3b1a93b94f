package dev.counterfoil.indexer;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Feedback;
import dev.counterfoil.devnet.Wallet;
import io.quarkus.test.junit.QuarkusTest;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class FeedbackApiTest extends ClaimStory {
    private static final String GIVE = "giveFeedback(uint256,int128,uint8,string,string,string,string,bytes32)";

    @Test
    void valuesAreExactAndStringsAreFencedWhateverTheirBytes() {
        byte[] junk = new byte[10_000];
        Arrays.fill(junk, (byte) 0xff);
        junk[0] = 0;
        var none = Document.NONE.hash();
        rater.calls(Devnet.REPUTATION, GIVE, agent.id(), 748, 2, "uptime", "", "", "", none);
        rater.calls(Devnet.REPUTATION, GIVE, agent.id(), 1, 0, "ownerVerified", "", "", "", none);
        rater.calls(
                Devnet.REPUTATION, GIVE, agent.id(), BigInteger.TEN.pow(38).negate(), 18, "x", "", junk, junk, none);
        checkAgain();

        JsonNode items = list("").path("items");

        assertThat(each(items, "index", "tag1/text", "value", "value_decimals", "decimal_value"))
                .containsExactly(
                        "1 uptime 748 2 7.48",
                        "2 ownerVerified 1 0 1",
                        "3 x -1" + "0".repeat(38) + " 18 -1" + "0".repeat(20) + "." + "0".repeat(18));
        assertThat(items.at("/0/value").isTextual()).isTrue();
        assertThat(say(items.get(0), "uri", "claim_id", "verdict")).isEqualTo("null null null");
        assertThat(say(items.get(2), "endpoint/text")).isEqualTo("\uFFFD".repeat(200));
        assertThat(say(items.get(2), "verdict/rung")).isEqualTo("declared");
    }

    @Test
    void feedbackIsPagedAndFilteredAndComesWithItsResponses() {
        Wallet other = chain.wallet();
        Feedback first = rates(Document.inline(Map.of("mood", "fine")));
        agent.ratedBy(other, 1, "quality", Document.inline("Good")).revoke();
        rates(Document.NONE);
        first.answeredBy(seller, new Document("thanks", Document.NONE.hash()));
        first.answeredBy(other, Document.NONE);
        checkAgain();

        JsonNode page = list("&limit=2");
        assertThat(each(page.path("items"), "index", "revoked", "responses")).containsExactly("1 false 2", "1 true 0");
        assertThat(each(list("&cursor=" + say(page, "next_cursor")).path("items"), "index"))
                .containsExactly("2");
        assertThat(each(list("&outcome=no_claim").path("items"), "client")).containsExactly(other.toString());
        assertThat(each(list("&client=" + rater).path("items"), "index")).containsExactly("1", "2");
        assertThat(say(detail(first), "responses/items/0/uri/text", "responses/items/1/responder"))
                .isEqualTo("thanks " + other);
        String responses = "/api/index/feedback/" + first.given().block() + "/0/responses?limit=1";
        assertThat(say(
                        read(responses + "&cursor=" + say(read(responses), "next_cursor")),
                        "items/0/uri",
                        "next_cursor"))
                .isEqualTo("null null");
    }

    @Test
    void aBadQuestionIsRefusedByName() {
        registered(agent);

        get("/api/index/feedback").then().statusCode(400).body("detail", containsString("agent"));
        for (String name : new String[] {"outcome", "client", "cursor", "limit"}) {
            get("/api/index/feedback?agent=" + agent.id() + "&" + name + "=x")
                    .then()
                    .statusCode(400)
                    .body("detail", containsString(name));
        }
        get("/api/index/feedback/1/x").then().statusCode(400).body("detail", containsString("log_index"));
        get("/api/index/feedback/1/7").then().statusCode(404);
        get("/api/index/claims/" + Document.NONE.hash()).then().statusCode(404);
    }

    private JsonNode list(String query) {
        return read("/api/index/feedback?agent=" + agent.id() + query);
    }
}
