package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.IDENTITY;
import static dev.counterfoil.devnet.Devnet.REPUTATION;
import static dev.counterfoil.devnet.Devnet.VALIDATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The topics, selectors and slot here are those of the deployed ERC-8004 contracts, not derived from ours. */
class RegistriesTest {
    private static final String COUNTER = "0xa040f782729de4970518741823ec1276cbcd41a0c7493f62d173341566a04e00";
    private static final String WALLET_KEY = "0x2ac6109326e720d1435c0db66f7e35eda7839f52b6f1f5520a60788e132b4e39";
    private static final String TRANSFER = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
    private static final String METADATA_UPDATE = "0xf8e1a15aba9398e019f0b49df1a4fde98ee17ae345cb5f6b5e2c27f5033e8ce7";
    private static final String REGISTERED = "0xca52e62c367d81bb2e328eb795f7c7ba24afb478408a26c0e201d155c449bc4a";
    private static final String METADATA_SET = "0x2c149ed548c6d2993cd73efe187df6eccabe4538091b33adbd25fafdb8a1468b";
    private static final String URI_UPDATED = "0x3a2c7fffc2cba7582c690e3b82c453ea02a308326a98a3ad7576c606336409fb";
    private static final String NEW_FEEDBACK = "0x6a4a61743519c9d648a14e6493f47dbe3ff1aa29e7785c96c8326a205e58febc";
    private static final String REVOKED = "0x25156fd3288212246d8b008d5921fde376c71ed14ac2e072a506eb06fde6d09d";
    private static final String APPENDED = "0xb1c6be0b5b8aef6539e2fac0fd131a2faa7b49edf8e505b5eb0ad487d56051d4";
    private static final String REQUEST = "0x530436c3634a98e1e626b0898be2f1e9980cc1bd2a78c07a0aba52d0a48a5059";
    private static final String RESPONSE = "0xafddf629e874ccc3963b6a888c477bd464a6c8525024fc88759ea3b2326349ae";

    private static final String GIVE = "giveFeedback(uint256,int128,uint8,string,string,string,string,bytes32)";
    private static final String SUMMARY = "getSummary(uint256,address[],string,string)";
    private static final String ASK = "validationRequest(address,uint256,string,bytes32)";
    private static final String ANSWER = "validationResponse(bytes32,uint8,string,bytes32,string)";
    private static final String SET_WALLET = "setAgentWallet(uint256,address,uint256,bytes)";

    @AutoClose
    private static final Devnet chain = Devnet.start();

    private final Wallet owner = chain.wallet();
    private final Wallet other = chain.wallet();
    private final Registration agent = chain.register(owner, "probe");
    private final long id = agent.id();

    @Test
    void everySelectorIsThere() {
        assertSelectors("IdentityRegistry", """
                6352211e c87b56dd 00339509 cb4799f2 d95e72be 0d8e6e2c 1aa3a008 f2c298be 8ea42286 0af28bd3 466648da
                2d1ef5ae 3fddcf19""");
        assertSelectors("ReputationRegistry", """
                0d8e6e2c bc4d861b f2d81759 42dd519c 232b0810 d9d84224 81bbba58 6e04cacd 3c036a7e 4ab3ca99 c2349ab2""");
        assertSelectors(
                "ValidationRegistry", "0d8e6e2c bc4d861b ff2febfc 1b7cabd6 8d5d0c2d 4bf3158c aaf400c4 3d659a96");
    }

    @Test
    void idsStartAtZeroAndTheCounterSlotHoldsTheNextOne() {
        assertThat(Rpc.quantity(chain.rpc().call("eth_getStorageAt", IDENTITY, COUNTER, "latest")))
                .isEqualTo(id + 1);
        assertThat(addressFrom("ownerOf(uint256)", 0)).isNotEqualTo(Address.ZERO);
        assertThatThrownBy(() -> addressFrom("ownerOf(uint256)", id + 1)).hasMessageContaining("0x7e273289");
    }

    @Test
    void aRegistrationLogsInTheReferenceOrderAndBindsTheCaller() {
        Mined registered = agent.registered();

        assertThat(events(registered)).containsExactly(TRANSFER, METADATA_UPDATE, REGISTERED, METADATA_SET);
        assertLog(registered, 2, List.of(REGISTERED, id, owner), Registration.uriNaming("probe"));
        assertLog(
                registered,
                3,
                List.of(METADATA_SET, id, WALLET_KEY),
                "agentWallet",
                owner.address().bytes());
        assertThat(addressFrom("getAgentWallet(uint256)", id)).isEqualTo(owner.address());
        assertThat(events(owner.calls(IDENTITY, "register()"))).containsExactly(TRANSFER, REGISTERED, METADATA_SET);
    }

    @Test
    void aTransferEvenToOneselfClearsTheWalletBeforeItIsLogged() {
        Mined transfer = agent.transferTo(owner);

        assertThat(events(transfer)).containsExactly(METADATA_SET, TRANSFER);
        assertLog(transfer, 0, List.of(METADATA_SET, id, WALLET_KEY), "agentWallet", new byte[0]);
        assertThat(addressFrom("getAgentWallet(uint256)", id)).isEqualTo(Address.ZERO);
    }

    @Test
    void onlyTheOwnerOrAnOperatorChangesTheUri() {
        assertThatThrownBy(() -> other.calls(IDENTITY, "setAgentURI(uint256,string)", id, "x"))
                .hasMessageContaining("not the owner");

        agent.transferTo(other);

        assertLog(agent.setUri("ipfs://new"), 1, List.of(URI_UPDATED, id, other), "ipfs://new");
    }

    @Test
    void theWalletChangesOnlyWithItsOwnRecentConsent() {
        long now = chain.blocks().now().getEpochSecond();
        byte[] forged = new byte[65];
        assertThatThrownBy(() -> owner.calls(IDENTITY, SET_WALLET, id, other, now + 200, forged))
                .hasMessageContaining("not signed by the new wallet");
        assertThatThrownBy(() -> owner.calls(IDENTITY, SET_WALLET, id, other, now + 400, forged))
                .hasMessageContaining("too far ahead");
        assertThatThrownBy(() -> owner.calls(IDENTITY, SET_WALLET, id, other, now - 1, forged))
                .hasMessageContaining("deadline passed");
        assertThatThrownBy(() -> owner.calls(IDENTITY, "setMetadata(uint256,string,bytes)", id, "agentWallet", forged))
                .hasMessageContaining("reserved key");

        assertThat(events(agent.setWallet(other))).containsExactly(METADATA_SET);
        assertThat(addressFrom("getAgentWallet(uint256)", id)).isEqualTo(other.address());

        assertThat(events(agent.unsetWallet())).containsExactly(METADATA_SET);
        assertThat(addressFrom("getAgentWallet(uint256)", id)).isEqualTo(Address.ZERO);
    }

    @Test
    void feedbackIsNumberedFromOneAndCarriesItsDocumentInTheLog() {
        Bytes32 hash = Abi.keccak("document");

        Mined given = other.calls(REPUTATION, GIVE, id, -15, 1, "speed", "eu", "/search", "ipfs://f", hash);

        var topics = List.of(NEW_FEEDBACK, id, other, Abi.keccak("speed"));
        assertLog(given, 0, topics, 1, -15, 1, "speed", "eu", "/search", "ipfs://f", hash);
        assertThat(chain.rpc().view(REPUTATION, "readFeedback(uint256,address,uint64)", id, other, 1))
                .isEqualTo("0x" + Abi.encode(-15, 1, "speed", "eu", false));
    }

    @Test
    void feedbackIsRefusedFromTheOwnerOrOutOfRange() {
        BigInteger tooLarge = BigInteger.TEN.pow(38).add(BigInteger.ONE);

        assertThatThrownBy(() -> agent.ratedBy(owner, 100, "")).hasMessageContaining("cannot rate");
        assertThatThrownBy(() -> other.calls(REPUTATION, GIVE, id, 1, 19, "", "", "", "", 0))
                .hasMessageContaining("18 decimals");
        assertThatThrownBy(() -> other.calls(REPUTATION, GIVE, id, tooLarge, 0, "", "", "", "", 0))
                .hasMessageContaining("out of range");
    }

    @Test
    void revokedFeedbackLeavesTheSummaryAndCannotBeRevokedAgain() {
        IntStream.of(90, 10, 81).forEach(value -> agent.ratedBy(other, value, "quality"));

        assertLog(other.calls(REPUTATION, "revokeFeedback(uint256,uint64)", id, 2), 0, List.of(REVOKED, id, other, 2));

        assertThat(chain.rpc().view(REPUTATION, SUMMARY, id, List.of(other), "quality", ""))
                .isEqualTo("0x" + Abi.encode(2, 85, 0));
        String all = "readAllFeedback(uint256,address[],string,string,bool)";
        assertThat(chain.rpc().view(REPUTATION, all, id, List.of(), "", "", false))
                .contains(Abi.encode(2, other, other, 2, 1, 3, 2, 90, 81));
        assertThatThrownBy(() -> other.calls(REPUTATION, "revokeFeedback(uint256,uint64)", id, 2))
                .hasMessageContaining("already revoked");
        assertThatThrownBy(() -> chain.rpc().view(REPUTATION, SUMMARY, id, List.of(), "", ""))
                .hasMessageContaining("clientAddresses required");
    }

    @Test
    void anyoneCanRespondToFeedback() {
        agent.ratedBy(other, 1, "");

        Mined response =
                owner.calls(REPUTATION, "appendResponse(uint256,address,uint64,string,bytes32)", id, other, 1, "u", 7);

        assertLog(response, 0, List.of(APPENDED, id, other, owner), 1, "u", 7);
        String count = "getResponseCount(uint256,address,uint64,address[])";
        assertThat(chain.rpc().view(REPUTATION, count, id, other, 1, List.of())).isEqualTo("0x" + Abi.encode(1));
    }

    @Test
    void theOwnerAsksForAValidationOnceAndOnlyTheValidatorAnswers() {
        Bytes32 request = Abi.keccak("request " + id);
        assertThatThrownBy(() -> chain.rpc().view(VALIDATION, "getValidationStatus(bytes32)", request))
                .hasMessageContaining("unknown");
        assertThatThrownBy(() -> other.calls(VALIDATION, ASK, other, id, "u", request))
                .hasMessageContaining("not the owner");

        assertLog(owner.calls(VALIDATION, ASK, other, id, "u", request), 0, List.of(REQUEST, other, id, request), "u");

        assertThatThrownBy(() -> owner.calls(VALIDATION, ASK, other, id, "u", request))
                .hasMessageContaining("already used");
        assertThatThrownBy(() -> owner.calls(VALIDATION, ANSWER, request, 50, "", 0, ""))
                .hasMessageContaining("not the validator");
        assertThatThrownBy(() -> other.calls(VALIDATION, ANSWER, request, 101, "", 0, ""))
                .hasMessageContaining("above 100");
        Mined answer = other.calls(VALIDATION, ANSWER, request, 70, "r", 7, "audit");
        assertLog(answer, 0, List.of(RESPONSE, other, id, request), 70, "r", 7, "audit");
        assertThat(chain.rpc().view(VALIDATION, "getSummary(uint256,address[],string)", id, List.of(), "audit"))
                .isEqualTo("0x" + Abi.encode(1, 70));
    }

    private static void assertSelectors(String contract, String selectors) {
        assertThat(Artifacts.compiled(contract).at("/evm/methodIdentifiers"))
                .map(JsonNode::asText)
                .contains(selectors.split("\\s+"));
    }

    private static void assertLog(Mined transaction, int index, List<?> topics, Object... data) {
        JsonNode log = transaction.receipt().get("logs").get(index);
        assertThat(log.get("topics"))
                .map(JsonNode::asText)
                .isEqualTo(topics.stream()
                        .map(topic -> topic instanceof String hex ? hex : "0x" + Abi.encode(topic))
                        .toList());
        assertThat(log.get("data").asText()).isEqualTo("0x" + Abi.encode(data));
    }

    private static List<String> events(Mined transaction) {
        return transaction
                .receipt()
                .get("logs")
                .valueStream()
                .map(log -> log.at("/topics/0").asText())
                .toList();
    }

    private static Address addressFrom(String signature, long agentId) {
        return Abi.word(chain.rpc().view(IDENTITY, signature, agentId), 0).address();
    }
}
