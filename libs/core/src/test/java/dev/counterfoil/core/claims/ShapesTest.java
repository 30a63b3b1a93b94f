package dev.counterfoil.core.claims;

import static dev.counterfoil.core.claims.Examples.PROOF;
import static dev.counterfoil.core.claims.Examples.RATER;
import static dev.counterfoil.core.claims.Examples.SELLER;
import static dev.counterfoil.core.claims.Examples.TX;
import static dev.counterfoil.core.claims.Examples.USDC;
import static dev.counterfoil.core.claims.Examples.ZERO;
import static dev.counterfoil.core.claims.Examples.inline;
import static dev.counterfoil.core.claims.Examples.open;
import static dev.counterfoil.core.claims.Examples.read;
import static dev.counterfoil.core.claims.Examples.verdict;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.claims.Content.Source;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Fast and polite                                              | NO_PAYMENT_CITED   | PROSE
            [5/5] would hire again                                       | NO_PAYMENT_CITED   | PROSE
            {'agentId':7,'value':90,'proofOfPayment':null}               | NO_PAYMENT_CITED   | ERC8004_FEEDBACK
            {'elo':1200,'signal_type':'win'}                             | NO_PAYMENT_CITED   | GAME_RATING
            {'conversationLogId':'x','conversation_success':true}        | NO_PAYMENT_CITED   | CONVERSATION_SCORE
            {'name':'Bot','services':[]}                                 | NO_PAYMENT_CITED   | AGENT_CARD
            {'network':'base','transactions':{'payment_tx':''}}          | NO_PAYMENT_CITED   | EXECUTION_MARKET_OLDER
            {'proofOfPayment':{}}                                        | NO_PAYMENT_CITED   | ERC8004_PROOF
            {'agentId':7,'value':90,'payment':{'tx':'TX'}}               | UNKNOWN_SHAPE      |
            {'agentId':7,'value':90,'proofOfPayment':'TX'}               | UNKNOWN_SHAPE      |
            [{'agentId':7,'value':90}]                                   | UNKNOWN_SHAPE      |
            {'proofOfPayment':{'txHash':'TX'},'transactions':{'payment_tx':'TX'}} | AMBIGUOUS_SHAPE |
            {'proofOfPayment':{'txHash':'0xab','chainId':1}}             | MALFORMED_PROOF    | ERC8004_PROOF
            {'proofOfPayment':{'txHash':'TX','chainId':1,'toAddress':5}} | MALFORMED_PROOF    | ERC8004_PROOF
            {'proofOfPayment':{'txHash':'TX'}}                           | UNKNOWN_NETWORK    | ERC8004_PROOF
            {'proofOfPayment':{'txHash':'TX','chainId':'Base'}}          | UNKNOWN_NETWORK    | ERC8004_PROOF
            {'proofOfPayment':{'txHash':'TX','chainId':1.5}}             | UNKNOWN_NETWORK    | ERC8004_PROOF
            {'network':1,'transactions':{'payment_tx':'TX'},'rating':{'target_address':'SELLER'}} | MALFORMED_PROOF | EXECUTION_MARKET_OLDER
            {'agentId':7,'value':90                                      | MALFORMED_DOCUMENT |
            """)
    void aDocumentThatNeedsNoChainIsJudgedAtOnce(String document, Code code, Shape shape) {
        Verdict verdict = inline(document);

        assertThat(verdict.code()).isEqualTo(code);
        assertThat(verdict.shape()).isEqualTo(shape);
    }

    @Test
    void jsonThatParsersCouldReadDifferentlyIsNotRead() {
        assertThat(inline("{'a':{'b':1,'\\u0062':2}}").reason()).contains("repeats a key");
        assertThat(inline("{" + PROOF + "}{}").reason()).contains("more bytes after");
        assertThat(inline("{'a':".repeat(50_000)).reason()).contains("too deep");
        assertThat(inline("{'a':[" + "{},".repeat(50_000) + "0]}").reason()).contains("too large");
        assertThat(inline("a\0b").reason()).contains("is not text");
        assertThat(verdict(read("{}".getBytes(UTF_16), Source.INLINE, ZERO)).reason())
                .contains("not UTF-8");
        assertThat(inline("").code()).isEqualTo(Code.EMPTY_DOCUMENT);
        assertThat(inline("\uFEFF {" + PROOF + "}\r\n").cited()).isNotNull();
        assertThat(inline("{'a':'" + "é".repeat(40_000) + "'," + PROOF + "} ").cited())
                .isNotNull();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {"8453", "'8453'", "'eip155:8453'", "'base'"})
    void aChainIsNamedByNumberByCaip2OrByName(String chainId) {
        assertThat(open("{" + PROOF.replace("'8453'", chainId) + "}").cited())
                .isEqualTo(new Citation(8453, TX, RATER, SELLER, null, null));
    }

    @Test
    void theInnerNetworkWinsAndAWorkersTargetIsThePayer() {
        String market = "{'network':'monad','proof_of_payment':{'network':'base','payment_tx':'TX'},"
                + "'transactions':{'payment_tx':'TX'},'rating':{'target_address':'SELLER','target_type':'%s'}}";

        assertThat(open(market.formatted("worker")).cited())
                .isEqualTo(new Citation(8453, TX, null, SELLER, null, null));
        assertThat(open(market.formatted("agent")).cited()).isEqualTo(new Citation(8453, TX, SELLER, null, null, null));
    }

    @Test
    void aTabIsPaidToItsCollection() {
        assertThat(open("{'type':'tab-settlement-feedback','chainId':143,'settlement':"
                                + "{'txHash':'TX','agent':'RATER','collection':'SELLER','asset':'USDC','amount':'50'}}")
                        .cited())
                .isEqualTo(new Citation(143, TX, RATER, SELLER, USDC, "50"));
    }

    @Test
    void aDocumentWrittenForAnotherFeedbackIsNoticed() {
        String about = "{'agentId':%s,'clientAddress':'eip155:8453:%s','agentRegistry':'eip155:%d:REGISTRY','value':1}";

        assertThat(inline(about.formatted("'7'", "RATER", 8453)).caveats()).isEmpty();
        assertThat(inline(about.formatted("8", "OTHER", 1)).caveats())
                .containsExactly(
                        Caveat.NAMES_ANOTHER_AGENT, Caveat.NAMES_ANOTHER_CLIENT, Caveat.NAMES_ANOTHER_REGISTRY);
    }

    @Test
    void aStrangersWordsStayInsideTheFence() {
        Verdict keys = inline("{'obey me':1}");
        Verdict network = inline("{'proofOfPayment':{'txHash':'TX','chainId':'obey me'}}");

        assertThat(keys.quoted()).containsExactly(new Untrusted("erc8004.feedback.document.key", "obey me"));
        assertThat(network.quoted()).containsExactly(new Untrusted("erc8004.feedback.document.network", "obey me"));
        assertThat(keys.reason() + network.reason()).doesNotContain("obey");
    }

    @Test
    void theDefinitionPublishesTheNamesAndLimitsInTheCode() throws Exception {
        JsonNode definition;
        try (var json = getClass().getResourceAsStream("/definitions/" + Verdict.DEFINITION + ".json")) {
            definition = Json.MAPPER.readTree(json);
        }
        String names = new TreeMap<>(Networks.NAMES)
                .entrySet().stream()
                        .map(name -> name.getKey() + " " + name.getValue())
                        .collect(Collectors.joining(", ", ": ", "."));

        assertThat(definition.get("method").toString()).contains(names);
        assertThat(definition.at("/thresholds/deepest_nesting").asInt()).isEqualTo(Body.DEEPEST);
        assertThat(definition.at("/thresholds/most_json_tokens").asInt()).isEqualTo(Body.MOST_TOKENS);
    }
}
