package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.probe.Survey.Sighting;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.WalletState;
import dev.counterfoil.core.blast.WalletState.Control;
import dev.counterfoil.core.facts.CodeTraits;
import dev.counterfoil.core.facts.PayeeState.Code;
import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.facts.StateRules;
import dev.counterfoil.core.facts.StateRules.Payment;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import io.smallrye.mutiny.Uni;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the balances, prices, code and allowances of many wallets, all at the block of one hash. */
public final class WalletProbe {
    /** An ordinary delegate takes a small part of the gas that it is given. A group that runs out is halved. */
    private static final int DELEGATED_AT_ONCE = 200;

    private final Listing listing;
    private final Rpc rpc;
    private final CodeBook book;
    private final Inspection inspection;

    /** A wallet, with the allowances that its logs name. */
    public record Request(Address wallet, List<Lead> leads) {}

    public WalletProbe(Listing listing, Rpc rpc) {
        this.listing = listing;
        this.rpc = rpc;
        this.book = new CodeBook(rpc);
        this.inspection = new Inspection(rpc, book);
    }

    /** In the order of the requests, of which there must be some. It fails as a whole if the node does. */
    public Uni<List<WalletState>> read(List<Request> requests, BlockHeader block, Priority priority) {
        return Uni.createFrom()
                .item(() -> new Inquiry(rpc, block.hash(), priority))
                .chain(inquiry -> states(requests, new WalletReading(listing, inquiry, block.time()), inquiry))
                .chain(states -> withSweepers(states, block, priority));
    }

    /** Why {@link #read} failed, in words fit for an answer. */
    public static String why(Throwable failure) {
        return Unreadable.why(failure);
    }

    private static Uni<List<WalletState>> states(List<Request> requests, WalletReading reading, Inquiry inquiry) {
        List<WalletState> states = requests.stream()
                .map(request -> reading.of(request.wallet(), request.leads()))
                .toList();
        return inquiry.isSettled()
                ? Uni.createFrom().item(states)
                : inquiry.settle().chain(() -> states(requests, reading, inquiry));
    }

    /** On the chain's thread, as the book demands. If this fails, the rest of each state stands. */
    private Uni<List<WalletState>> withSweepers(List<WalletState> states, BlockHeader block, Priority priority) {
        var delegated = new HashMap<Address, Sighting>();
        for (WalletState state : states) {
            Control control = state.control();
            if (control.delegate() != null) {
                var freeze = new NotMeasured<Freeze>("not asked");
                delegated.put(
                        state.wallet(),
                        new Sighting(
                                state.wallet(),
                                control.delegate(),
                                control.codeHash(),
                                freeze,
                                block.time(),
                                block.number()));
            }
        }
        return Groups.inTurn(
                        List.copyOf(delegated.values()),
                        DELEGATED_AT_ONCE,
                        group -> inspection.read(group, block.hash(), priority))
                .onFailure()
                .recoverWithItem(Map.of())
                .map(payments -> states.stream()
                        .map(state -> {
                            Sighting seen = delegated.get(state.wallet());
                            return seen == null ? state : judged(state, payments.get(seen));
                        })
                        .toList());
    }

    private WalletState judged(WalletState state, @Nullable Payment payment) {
        Control control = state.control();
        Bytes32 hash = control.codeHash() == null ? book.add(new byte[0]) : control.codeHash();
        CodeTraits traits = book.find(hash);
        if (payment == null || traits == null) {
            return state;
        }
        Code code = StateRules.code(control.delegate(), hash, traits, payment);
        return new WalletState(
                state.wallet(),
                new Control(code.kind(), code.delegate(), hash, code.sweeper(), code.sweeperFamily()),
                state.holdings(),
                state.grants());
    }
}
