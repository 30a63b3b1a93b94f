package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.probe.Question.View;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.Lead.Via;
import dev.counterfoil.core.blast.WalletState;
import dev.counterfoil.core.blast.WalletState.Control;
import dev.counterfoil.core.blast.WalletState.Grant;
import dev.counterfoil.core.blast.WalletState.Holding;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds a wallet's state from an inquiry's answers, and in doing so notes the questions that it still lacks. Some
 * depend on others' answers, so a state is whole only once building it leaves the inquiry settled.
 */
final class WalletReading {
    private static final View BALANCE = View.of("balanceOf(address)", 0);
    private static final View ALLOWANCE = View.of("allowance(address,address)", 0);
    private static final View PERMIT2_AMOUNT = View.of("allowance(address,address,address)", 0);
    private static final View PERMIT2_EXPIRY = View.of("allowance(address,address,address)", 1);

    private final Listing listing;
    private final Inquiry inquiry;
    private final Assets assets;

    WalletReading(Listing listing, Inquiry inquiry, Instant blockTime) {
        this.listing = listing;
        this.inquiry = inquiry;
        this.assets = new Assets(listing, inquiry, blockTime);
    }

    WalletState of(Address wallet, List<Lead> logged) {
        var holdings = new ArrayList<Holding>();
        var leads = new LinkedHashSet<>(logged);
        holdings.add(new Holding(assets.coin(), inquiry.ask(Question.coinBalance(wallet))));
        for (Token token : listing.tokens()) {
            holdings.add(new Holding(assets.listed(token), inquiry.ask(BALANCE.ask(token.address(), wallet))));
            addWellKnown(wallet, token.address(), leads);
        }
        var others = new TreeSet<Address>();
        for (Lead lead : logged) {
            if (lead.via() == Via.PERMIT2) {
                leads.add(Lead.conduit(lead.token()));
            }
            if (!listing.lists(lead.token())) {
                others.add(lead.token());
            }
        }
        others.forEach(
                token -> holdings.add(new Holding(assets.other(token), inquiry.ask(BALANCE.ask(token, wallet)))));
        return new WalletState(
                wallet,
                control(wallet),
                holdings,
                leads.stream().map(lead -> grant(wallet, lead)).toList());
    }

    /** Permit2 is asked only about a token that it may move. */
    private void addWellKnown(Address wallet, Address token, Set<Lead> leads) {
        leads.add(Lead.conduit(token));
        boolean throughPermit2 = isPositive(inquiry.ask(ALLOWANCE.ask(token, wallet, Lead.PERMIT2)));
        for (Address spender : listing.spenders()) {
            leads.add(new Lead(token, spender, Via.ERC20));
            if (throughPermit2) {
                leads.add(new Lead(token, spender, Via.PERMIT2));
            }
        }
    }

    private Grant grant(Address wallet, Lead lead) {
        CodeKind kind = kind(lead.spender());
        if (lead.via() == Via.ERC20) {
            return new Grant(lead, inquiry.ask(ALLOWANCE.ask(lead.token(), wallet, lead.spender())), null, kind);
        }
        BigInteger amount = inquiry.ask(PERMIT2_AMOUNT.ask(Lead.PERMIT2, wallet, lead.token(), lead.spender()));
        BigInteger expiry = inquiry.ask(PERMIT2_EXPIRY.ask(Lead.PERMIT2, wallet, lead.token(), lead.spender()));
        return expiry == null ? new Grant(lead, null, null, kind) : new Grant(lead, amount, expiry.longValue(), kind);
    }

    private Control control(Address wallet) {
        CodeKind kind = kind(wallet);
        Address delegate = delegate(wallet);
        Bytes32 hash = codeHash(delegate == null ? wallet : delegate);
        return new Control(kind, delegate, hash, kind == CodeKind.PLAIN_KEY ? Boolean.FALSE : null, null);
    }

    private CodeKind kind(Address account) {
        boolean hasCode = codeHash(account) != null;
        if (delegate(account) != null) {
            return CodeKind.DELEGATED;
        }
        return hasCode ? CodeKind.CONTRACT : CodeKind.PLAIN_KEY;
    }

    private @Nullable Address delegate(Address account) {
        Bytes32 designator = unlessZero(Question.designator(account));
        return designator == null ? null : designator.address();
    }

    private @Nullable Bytes32 codeHash(Address account) {
        return unlessZero(Question.codeHash(account));
    }

    private @Nullable Bytes32 unlessZero(Question question) {
        BigInteger answer = inquiry.ask(question);
        return answer == null || answer.signum() == 0 ? null : Assets.word(answer);
    }

    private static boolean isPositive(@Nullable BigInteger units) {
        return units != null && units.signum() > 0;
    }
}
