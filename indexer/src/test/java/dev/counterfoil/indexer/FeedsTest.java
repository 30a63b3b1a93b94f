package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Abi;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Changes;
import dev.counterfoil.index.Heads;
import dev.counterfoil.index.Outflow;
import dev.counterfoil.index.Position;
import dev.counterfoil.index.Topics;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@QuarkusTest
class FeedsTest extends IndexerTest {
    @Inject
    Heads heads;

    @Test
    void outflowsComeOnceEachInPagesAndLeaveOutWhatMovedNothing() {
        Wallet wallet = funded();
        Address seller = chain.wallet().address();
        Agent agent = enrol(wallet);
        contents();
        Position start = changes(null, 10_000).next();
        var nonce = Abi.keccak("feed");
        var first = wallet.paysByAuthorization(seller, usd("0.25"), nonce);
        chain.poisoner().zeroValue(wallet.address(), seller);
        funded().pays(wallet, usd("7"));
        wallet.pays(wallet, usd("2"));
        wallet.pays(seller, usd("3"));
        profile(agent);

        Changes page = changes(start, 1);
        Changes rest = changes(page.next(), 2);

        assertThat(page.more()).isTrue();
        assertThat(page.outflows())
                .containsExactly(new Outflow(
                        first.hash(),
                        first.block(),
                        1,
                        chain.blocks().timeOf(first.block()),
                        wallet.address(),
                        seller,
                        usd("0.25"),
                        nonce));
        assertThat(rest.more()).isFalse();
        assertThat(rest.outflows()).extracting(Outflow::usd).containsExactly(usd("2"), usd("3"));
        assertThat(changes(rest.next(), 2).outflows()).isEmpty();
        assertThat(now(outflows.since(1, null, 1))).isEmpty();
    }

    @Test
    void aTransferStoredInPublicJoinsTheFeedWhenItsWalletIsEnrolled() {
        Wallet wallet = funded();
        var registration = chain.register(wallet, "Watched");
        wallet.pays(chain.wallet(), usd("1"));
        sent(registered(registration));
        contents();
        Changes before = changes(null, 10_000);
        assertThat(before.outflows()).extracting(Outflow::from).doesNotContain(wallet.address());

        profile(enrol(wallet));

        assertThat(changes(before.next(), 10).outflows())
                .extracting(Outflow::from)
                .containsExactly(wallet.address());
    }

    @Test
    void aChainThatMinesOnDemandStaysFreshAndGrowsFinalWithNoNewBlock() {
        long head = chain.blocks().head();
        Instant start = Instant.now();

        eventually(
                () -> assertThat(now(heads.of(CHAIN)).orElseThrow().freshAt()).isAfter(start));
        eventually(() -> assertThat(changes(null, 1).finalTime()).isAfter(start));

        assertThat(now(heads.of(CHAIN)).orElseThrow().block()).isEqualTo(head);
        assertThat(now(heads.of(1))).isEmpty();
    }

    @Test
    void onAnyOtherChainFreshnessAndFinalityAreThoseOfBlocks() {
        indexer.close();
        postgres.sql("delete from chain.cursor");
        start(plan -> {
            var local = plan.profile();
            var steady = new ChainProfile(
                    CHAIN, "steady", true, local.tokens(), local.registries(), 5, local.blockTime(), false);
            return new Plan(
                    steady,
                    plan.rpc(),
                    plan.registry(),
                    plan.history(),
                    plan.maxHistory(),
                    plan.pollInterval(),
                    false,
                    false);
        });
        indexed();
        for (int i = 0; i < 7; i++) {
            chain.blocks().advance(Duration.ofSeconds(1));
            indexed();
        }

        long head = chain.blocks().head();
        assertThat(changes(null, 1).finalTime()).isEqualTo(chain.blocks().timeOf(head - 5));
        eventually(() -> assertThat(now(heads.of(CHAIN)).orElseThrow().freshAt())
                .isEqualTo(chain.blocks().timeOf(head)));
        postgres.sql("delete from chain.cursor");
    }

    @Test
    void freezesOfAnyAddressAreAnnounced() {
        List<String> heard = new CopyOnWriteArrayList<>();
        notifications.on(Topics.FREEZE, heard::add);
        Address stranger = chain.wallet().address();

        long frozen = chain.freeze(stranger).block();
        long released = chain.unfreeze(stranger).block();

        String key = CHAIN + ":" + stranger + ":";
        eventually(() -> assertThat(heard).containsExactly(key + frozen, key + released));
        assertThat(postgres.sql("select frozen from chain.freeze_event where address = ? order by block", (Object)
                        stranger.bytes()))
                .containsExactly("t", "f");
    }

    private Changes changes(Position after, int limit) {
        return now(outflows.since(CHAIN, after, limit)).orElseThrow();
    }
}
