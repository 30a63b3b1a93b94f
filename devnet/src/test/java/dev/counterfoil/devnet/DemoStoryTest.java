package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.USDC;
import static dev.counterfoil.devnet.Devnet.usd;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.web3j.utils.Numeric;

class DemoStoryTest {
    private static final String TRANSFER = "Transfer(address,address,uint256)";

    @AutoClose
    private static final DemoStory.Demo demo = DemoStory.start();

    private static final Devnet chain = demo.chain();
    private static final Cast.Agents agents = demo.cast().agents();
    private static final Cast.Payees payees = demo.cast().payees();
    private static final List<Transfer> transfers = transfers(chain);

    private record Transfer(Address token, Address from, Address to, Usd amount, Duration age) {}

    @Test
    void theCastHasThePublishedFieldNames() {
        JsonNode cast = Json.MAPPER.valueToTree(demo.cast());

        assertThat(cast.fieldNames()).toIterable().containsExactly("contracts", "usdc_minter", "agents", "payees");
        assertThat(cast.at("/payees/look_alike").asText())
                .isEqualTo(payees.lookAlike().hex());
        assertThat(cast.at("/agents/exposed/id").asLong()).isEqualTo(2);
    }

    @Test
    void eachAgentIsNamedInlineAndBoundToItsOwnWallet() {
        Map.of("steady", agents.steady(), "drained", agents.drained(), "exposed", agents.exposed())
                .forEach((name, agent) -> {
                    String returned = chain.rpc().view(Devnet.IDENTITY, "tokenURI(uint256)", agent.id());
                    String uri = new String(Numeric.hexStringToByteArray(returned.substring(130)), UTF_8).trim();
                    byte[] file = Base64.getDecoder().decode(uri.replace("data:application/json;base64,", ""));
                    assertThat(Json.read(file, JsonNode.class).get("name").asText())
                            .isEqualTo(name);
                    assertThat(view(Devnet.IDENTITY, "ownerOf(uint256)", agent.id())
                                    .address())
                            .isEqualTo(agent.wallet());
                    assertThat(view(Devnet.IDENTITY, "getAgentWallet(uint256)", agent.id())
                                    .address())
                            .isEqualTo(agent.wallet());
                });
    }

    @Test
    void steadyPaysSmallAmountsToFiveSellersThroughoutAndMostOftenToKnown() {
        List<Transfer> paid = paidBy(agents.steady().wallet());
        Map<Address, Long> perSeller = paid.stream().collect(groupingBy(Transfer::to, counting()));

        assertThat(paid).hasSizeGreaterThan(200).noneMatch(payment -> payment.amount()
                .exceeds(usd("4")));
        assertThat(paid.get(0).age()).isBetween(ofDays(118), ofDays(120));
        assertThat(paid.get(paid.size() - 1).age()).isLessThan(ofHours(3));
        assertThat(perSeller).hasSize(5).allSatisfy((seller, count) -> assertThat(paidBy(seller))
                .isEmpty());
        assertThat(perSeller.get(payees.known())).isGreaterThanOrEqualTo(paid.size() / 2L);
        assertThat(chain.balanceOf(agents.steady().wallet())).isBetween(usd("200"), usd("500"));
    }

    @Test
    void drainedMadeOneHugePaymentToAStrangerInTheLastDays() {
        List<Transfer> paid = paidBy(agents.drained().wallet());

        assertThat(paid)
                .filteredOn(payment -> payment.amount().exceeds(usd("4")))
                .singleElement()
                .satisfies(drain -> {
                    assertThat(drain.amount()).isGreaterThan(usd("250"));
                    assertThat(drain.age()).isLessThan(ofDays(3));
                    assertThat(paid)
                            .filteredOn(payment -> payment.to().equals(drain.to()))
                            .hasSize(1);
                    assertThat(code(drain.to())).isEqualTo("0x");
                });
    }

    @Test
    void exposedHasAnUnlimitedApprovalToAPlainKey() {
        Address spender = chain.wallet("spender").address();

        assertThat(Abi.number(view(
                        USDC, "allowance(address,address)", agents.exposed().wallet(), spender)))
                .isEqualTo(Devnet.UNLIMITED);
        assertThat(code(spender)).isEqualTo("0x");
    }

    @Test
    void theFreshFrozenSweptAndClaimPayeesAreWhatTheirNamesSay() {
        assertThat(receivedBy(payees.fresh())).isEmpty();
        assertThat(Abi.number(view(USDC, "isBlacklisted(address)", payees.frozen())))
                .isOne();
        assertThat(code(payees.sweeper())).startsWith("0xef0100");
        assertThat(Abi.number(view(payees.claim(), "isClaimed(uint256)", 0))).isOne();
    }

    @Test
    void theForwarderPassedOnEachReceiptWithinTwoMinutesToday() {
        List<Transfer> in = receivedBy(payees.forwarder());
        List<Transfer> out = paidBy(payees.forwarder());

        assertThat(in).hasSize(6).hasSameSizeAs(out);
        for (int i = 0; i < in.size(); i++) {
            assertThat(in.get(i).age()).isLessThan(ofDays(1));
            assertThat(in.get(i).age().minus(out.get(i).age())).isBetween(Duration.ZERO, ofMinutes(2));
            assertThat(in.get(i).amount().less(out.get(i).amount())).isEqualTo(usd("0.10"));
        }
    }

    @Test
    void theSwapperSentEverythingToThePairHoursAfterReceivingIt() {
        assertThat(paidBy(payees.swapper())).hasSize(3).allSatisfy(out -> {
            assertThat(out.age()).isLessThan(ofDays(1));
            assertThat(List.of(
                            view(out.to(), "token0()").address(),
                            view(out.to(), "token1()").address()))
                    .contains(USDC);
            assertThat(receivedBy(payees.swapper()))
                    .allSatisfy(
                            in -> assertThat(in.age().minus(out.age()).abs()).isGreaterThan(ofHours(1)));
        });
    }

    @Test
    void theLookAlikeWasPlantedThreeWaysAfterKnownWasFirstPaid() {
        Address steady = agents.steady().wallet();
        Duration firstPaid = receivedBy(payees.known()).get(0).age();

        assertThat(transfers)
                .filteredOn(log -> List.of(log.from(), log.to()).containsAll(List.of(steady, payees.lookAlike())))
                .allSatisfy(log -> assertThat(log.age()).isLessThan(firstPaid))
                .satisfiesExactly(
                        zero -> assertThat(zero.amount()).isEqualTo(Usd.ZERO),
                        fake -> assertThat(fake.token()).isNotEqualTo(USDC),
                        dust -> assertThat(dust.to()).isEqualTo(steady));
    }

    @Test
    void theRegistriesHoldTenAgentsAndEveryKindOfFeedbackEvent() {
        Map.of(
                        "Registered(uint256,string,address)", 10,
                        "NewFeedback(uint256,address,uint64,int128,uint8,string,string,string,string,string,bytes32)",
                                8,
                        "FeedbackRevoked(uint256,address,uint64)", 1,
                        "ResponseAppended(uint256,address,uint64,address,string,bytes32)", 1,
                        "ValidationRequest(address,uint256,string,bytes32)", 1)
                .forEach((event, count) -> assertThat(chain.rpc()
                                .call("eth_getLogs", Map.of("fromBlock", "0x0", "topics", List.of(Abi.keccak(event)))))
                        .as(event)
                        .hasSize(count));
    }

    @Test
    void blocksKeepComingAtTheWallClocksTime() {
        long head = chain.blocks().head();
        Instant before = Instant.now();

        await().until(() -> chain.blocks().head() >= head + 2);

        assertThat(chain.blocks().timeOf(head + 2)).isBetween(before.minusSeconds(2), Instant.now());
    }

    @Test
    void anOutsiderCanMintAndFreezeWithPlainTransactions() {
        Address stranger = chain.wallet().address();
        var outsider = new Rpc(chain.url());

        for (String data : List.of(
                Abi.call("mint(address,uint256)", stranger, usd("5")), Abi.call("blacklist(address)", stranger))) {
            var transaction = Map.of("from", demo.cast().usdcMinter(), "to", USDC, "data", data);
            JsonNode hash = outsider.call("eth_sendTransaction", transaction);
            await().until(() -> outsider.call("eth_getTransactionReceipt", hash).has("status"));
        }

        assertThat(chain.balanceOf(stranger)).isEqualTo(usd("5"));
        assertThat(Abi.number(view(USDC, "isBlacklisted(address)", stranger))).isOne();
    }

    @Test
    void theStoryIsTheSameEveryTime() {
        try (var again = DemoStory.start()) {
            assertThat(again.cast()).isEqualTo(demo.cast());
            assertThat(transfers(again.chain()))
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("age")
                    .isEqualTo(transfers);
        }
    }

    private static List<Transfer> paidBy(Address payer) {
        return real().stream().filter(log -> log.from().equals(payer)).toList();
    }

    private static List<Transfer> receivedBy(Address payee) {
        return real().stream().filter(log -> log.to().equals(payee)).toList();
    }

    private static List<Transfer> real() {
        return transfers.stream()
                .filter(log -> log.token().equals(USDC) && log.amount().exceeds(Usd.ZERO))
                .toList();
    }

    private static List<Transfer> transfers(Devnet on) {
        Instant now = Instant.now();
        return on.rpc()
                .call("eth_getLogs", Map.of("fromBlock", "0x0", "topics", List.of(Abi.keccak(TRANSFER))))
                .valueStream()
                .filter(log -> log.get("topics").size() == 3)
                .map(log -> new Transfer(
                        Address.parse(log.get("address").asText()),
                        Bytes32.parse(log.at("/topics/1").asText()).address(),
                        Bytes32.parse(log.at("/topics/2").asText()).address(),
                        Usd.ofUnits(Rpc.quantity(log.get("data")), 6),
                        Duration.between(
                                Instant.ofEpochSecond(
                                        Long.decode(log.get("blockTimestamp").asText())),
                                now)))
                .toList();
    }

    private static Bytes32 view(Address contract, String signature, Object... arguments) {
        return Abi.word(chain.rpc().view(contract, signature, arguments), 0);
    }

    private static String code(Address address) {
        return chain.rpc().call("eth_getCode", address, "latest").asText();
    }
}
