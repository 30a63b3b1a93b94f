package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.probe.Coalescer.Shape;
import dev.counterfoil.chain.probe.Survey.Sighting;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.CodeTraits;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.facts.PayeeState.ClaimSelector;
import dev.counterfoil.core.facts.StateRules;
import dev.counterfoil.core.facts.StateRules.Payment;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Code, claim selector and freeze. A plain key costs a share of one call, and an address with code a share of two. */
public final class StateProbe {
    /** On a node that limits its rate, a stream of cold payees is held to a few calls a second. */
    private static final long PACED_GAP_MILLIS = 350;

    /** Code and freeze decide a check, so on a slow node they do not wait for a proxy past this, from the asking. */
    private static final Duration PROXY_TIME = Duration.ofMillis(1500);

    private static final ClaimSelector NO_CLAIM = StateRules.claimSelector(List.of());

    private final Rpc rpc;
    private final Survey survey;
    private final CodeBook book;
    private final Proxies proxies;
    private final Coalescer<Address, Sighting> sightings;
    private final Coalescer<Sighting, Payment> urgentPayments;
    private final Coalescer<Sighting, Payment> backgroundPayments;

    public StateProbe(ChainProfile profile, Rpc rpc) {
        this.rpc = rpc;
        survey = new Survey(profile, rpc);
        book = new CodeBook(rpc);
        proxies = new Proxies(rpc, book);
        var inspection = new Inspection(rpc, book);
        sightings = new Coalescer<>(
                rpc.thread(),
                new Shape(survey.capacity(), 1, () -> rpc.paced() ? PACED_GAP_MILLIS : 0),
                payees -> survey.read(payees, Priority.CHECK));
        urgentPayments = new Coalescer<>(
                rpc.thread(), new Shape(Inspection.CAPACITY, 2), payees -> inspection.read(payees, Priority.CHECK));
        backgroundPayments = new Coalescer<>(
                rpc.thread(),
                new Shape(Inspection.CAPACITY, 1),
                payees -> inspection.read(payees, Priority.BACKGROUND));
    }

    public Uni<PayeeState> now(Address payee) {
        return Uni.createFrom()
                .item(() -> Instant.now().plus(PROXY_TIME))
                .chain(deadline -> sightings
                        .ask(payee)
                        .chain(seen -> seen.plainKey()
                                ? Uni.createFrom().item(plainKey(seen))
                                : withCode(seen, urgentPayments, deadline)))
                .onFailure()
                .recoverWithItem(failure -> PayeeState.notMeasured(Unreadable.why(failure)));
    }

    public Uni<Map<Address, PayeeState>> inBackground(List<Address> payees) {
        return Groups.inTurn(payees, survey.capacity(), group -> survey.read(group, Priority.BACKGROUND)
                .chain(seen -> states(seen.values()))
                .onFailure()
                .recoverWithItem(failure -> Groups.same(group, PayeeState.notMeasured(Unreadable.why(failure)))));
    }

    private Uni<Map<Address, PayeeState>> states(Collection<Sighting> sighted) {
        var states = new HashMap<Address, PayeeState>();
        var coded = new ArrayList<Sighting>();
        for (Sighting seen : sighted) {
            if (seen.plainKey()) {
                states.put(seen.payee(), plainKey(seen));
            } else {
                coded.add(seen);
            }
        }
        return Groups.each(coded, seen -> withCode(seen, backgroundPayments, null))
                .invoke(measured -> measured.forEach((seen, state) -> states.put(seen.payee(), state)))
                .replaceWith(states);
    }

    private static PayeeState plainKey(Sighting seen) {
        return new PayeeState(
                seen.measured(StateRules.PLAIN_KEY, "code"), seen.measured(NO_CLAIM, "code"), seen.freeze());
    }

    /** Whatever goes wrong from here on, the freeze has been read. */
    private Uni<PayeeState> withCode(Sighting seen, Coalescer<Sighting, Payment> payments, @Nullable Instant deadline) {
        return payments.ask(seen)
                .chain(payment -> {
                    Bytes32 hash = seen.codeHash() == null ? book.add(new byte[0]) : seen.codeHash();
                    CodeTraits traits = book.find(hash);
                    if (traits == null) {
                        throw new Unreadable("the code changed while it was being read");
                    }
                    var code = seen.measured(
                            StateRules.code(seen.delegate(), hash, traits, payment),
                            payment == Payment.NOT_SIMULATED ? "code, forwarder shape" : "code, simulated payment");
                    return claim(seen, traits, deadline).map(claim -> new PayeeState(code, claim, seen.freeze()));
                })
                .onFailure()
                .recoverWithItem(failure -> {
                    String why = Unreadable.why(failure);
                    return new PayeeState(new NotMeasured<>(why), new NotMeasured<>(why), seen.freeze());
                });
    }

    /** A proxy's look-ups grow with the number of payees, so they never stand in the way of another check. */
    private Uni<Measurement<ClaimSelector>> claim(Sighting seen, CodeTraits own, @Nullable Instant deadline) {
        Uni<List<CodeTraits>> layers =
                proxies.layers(seen.payee(), own, deadline == null ? Priority.BACKGROUND : Priority.HEAD);
        if (deadline != null) {
            layers = layers.ifNoItem()
                    .after(Duration.ofMillis(Math.max(
                            1, Duration.between(Instant.now(), deadline).toMillis())))
                    .on(rpc.thread())
                    .failWith(() -> new Unreadable("the code behind the proxy was not read in time"));
        }
        return layers.map(code -> seen.measured(
                        StateRules.claimSelector(code), code.size() > 1 ? "selectors, behind a proxy" : "selectors"))
                .onFailure()
                .recoverWithItem(failure -> new NotMeasured<>(Unreadable.why(failure)));
    }
}
