package dev.counterfoil.chain;

import static dev.counterfoil.devnet.Devnet.USDC;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.chain.probe.WalletProbe;
import dev.counterfoil.chain.probe.WalletProbe.Request;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.Lead.Via;
import dev.counterfoil.core.blast.WalletState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WalletProbeTest extends OnLocalChain {
    private static final Listing LISTING = Listing.of(Profiles.LOCAL);

    private BlockHeader head() {
        return await(chain.rpc().header(Rpc.LATEST, Priority.HEAD));
    }

    private static List<WalletState> read(Chain through, BlockHeader block, List<Request> requests) {
        return await(new WalletProbe(LISTING, through.rpc()).read(requests, block, Priority.BACKGROUND));
    }

    private static Request funded(String dollars, Lead... leads) {
        Address wallet = stranger();
        DEVNET.mint(wallet, usd(dollars));
        return new Request(wallet, List.of(leads));
    }

    private static BigInteger usdc(WalletState state) {
        return state.holdings().get(1).units();
    }

    private static List<Request> crowdBefore(Request last) {
        var requests = new ArrayList<Request>();
        strangers(120).forEach(wallet -> requests.add(new Request(wallet, List.of())));
        requests.add(last);
        return requests;
    }

    @Test
    void everythingIsOfThePinnedBlockThoughTheChainHasMovedOn() {
        Wallet wallet = DEVNET.wallet();
        Address spender = LISTING.spenders().get(0);
        DEVNET.mint(wallet, usd("10"));
        wallet.delegatesTo(DEVNET.contracts().unlistedSweeper(stranger()));
        BlockHeader pinned = head();
        DEVNET.mint(wallet, usd("5"));
        wallet.undelegates();
        wallet.approvesUnlimited(spender);
        var request = List.of(new Request(wallet.address(), List.of()));

        WalletState then = read(chain, pinned, request).get(0);
        WalletState now = read(chain, head(), request).get(0);

        assertThat(usdc(then)).isEqualTo(10_000_000);
        assertThat(then.control().sweeper()).isTrue();
        assertThat(then.grants()).allMatch(grant -> grant.units().signum() == 0);
        assertThat(now.control().delegate()).isNull();
        assertThat(now.grants())
                .as("found with no log, by asking")
                .anyMatch(grant ->
                        grant.lead().spender().equals(spender) && grant.units().equals(Devnet.UNLIMITED));
    }

    @Test
    void aBlockThatAReorgTookIsNotReadAsItsSuccessor() {
        var before = DEVNET.blocks().snapshot();
        Request request = funded("1");
        BlockHeader taken = head();
        DEVNET.blocks().revert(before);
        DEVNET.blocks().mine(2);

        assertThatThrownBy(() -> read(chain, taken, List.of(request))).isInstanceOf(RpcFailure.class);
    }

    @Test
    void tokensThatRevertBurnGasOrFloodSpoilNothingElse() {
        List<Address> hostile =
                List.of(planted("60006000fd"), planted("5b600056"), planted("624000006000f3"), stranger());
        Address wordy = planted("620200006000f3");
        var leads = new ArrayList<Lead>();
        for (Address spender : strangers(60)) {
            hostile.forEach(token -> leads.add(new Lead(token, spender, Via.ERC20)));
        }
        leads.add(new Lead(wordy, stranger(), Via.ERC20));
        List<Request> requests = List.of(funded("1", leads.toArray(Lead[]::new)), funded("2"));

        List<WalletState> states = read(chain, head(), requests);

        assertThat(states).extracting(state -> usdc(state).longValue()).containsExactly(1_000_000L, 2_000_000L);
        assertThat(states.get(0).grants())
                .allMatch(grant ->
                        (grant.units() == null) == hostile.contains(grant.lead().token()));
    }

    @Test
    void aNodeWithLittleGasTakesMoreCallsAndGivesTheSameAnswer() throws IOException {
        List<Request> requests = crowdBefore(funded("3"));
        BlockHeader block = head();
        Chain frugal = open(Profiles.LOCAL, nodeThat((request, relay) -> {
            if (request.path("method").asText().equals("eth_call")) {
                ((ObjectNode) request.at("/params/0")).put("gas", "0x180000");
            }
            return relay.apply(request);
        }));

        List<WalletState> states = read(chain, block, requests);
        assertThat(front.calls("eth_call")).isOne();

        assertThat(read(frugal, block, requests)).isEqualTo(states);
        assertThat(front.calls("eth_call")).isGreaterThan(2);
        assertThat(usdc(states.get(120))).isEqualTo(3_000_000);
    }

    @Test
    void whatANodeRefusesAsTooLargeIsSplit() throws IOException {
        List<Request> requests = crowdBefore(funded("4", new Lead(USDC, stranger(), Via.PERMIT2)));
        BlockHeader block = head();
        Chain narrow = open(
                Profiles.LOCAL,
                nodeThat((request, relay) -> request.at("/params/0/data")
                                        .asText()
                                        .length()
                                > 8000
                        ? Map.of("id", request.path("id"), "error", Map.of("code", -32000, "message", "out of gas"))
                        : relay.apply(request)));

        assertThat(read(narrow, block, requests)).isEqualTo(read(chain, block, requests));
    }
}
