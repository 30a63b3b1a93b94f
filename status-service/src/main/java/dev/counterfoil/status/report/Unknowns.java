package dev.counterfoil.status.report;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What follows from one chain's present state, and then what is never known. */
final class Unknowns {
    private static final List<Unknown> ALWAYS = List.of(
            always(
                    "honest_nodes",
                    "Whether its nodes tell the truth. Their answers are compared with each other and with the "
                            + "registries' own numbering, not verified against consensus."),
            always(
                    "uncounted_events",
                    "That it holds every event. Only agents have a counter on chain: a rater's last feedback, a "
                            + "revocation, a response or a change of URI that every reading left out leaves no gap."),
            always(
                    "meaning_of_true",
                    "Whether a rating is fair. A true verdict says that the cited payment took place, not that "
                            + "anything was delivered or that rater and agent are different people."),
            always(
                    "unseen_payments",
                    "Payments in the native coin, in tokens that are not listed, from wallets that are not bound to "
                            + "a registration, or on chains that are not followed."),
            always("one_vantage", "What a document or an endpoint shows to anyone else, or between two probes."));

    private final ChainFigures chain;
    private final List<Unknown> found = new ArrayList<>();

    private Unknowns(ChainFigures chain) {
        this.chain = chain;
    }

    static List<Unknown> of(List<ChainFigures> chains) {
        return Stream.concat(chains.stream().flatMap(chain -> new Unknowns(chain).present()), ALWAYS.stream())
                .toList();
    }

    private Stream<Unknown> present() {
        history();
        population();
        payments();
        findings();
        return found.stream();
    }

    private void history() {
        if (chain.is("registry_state", "not indexed")) {
            add("registry_off", "Anything about registered agents or their feedback: the registries are not indexed.");
        } else if (chain.is("registry_state", "backfilling")) {
            add("backfill", "How many agents and feedback entries there are: older blocks have still to be read.");
        } else if (chain.is("registry_state", "read once") || chain.is("registry_state", "being audited")) {
            add(
                    "history_read_once",
                    "Whether a node left events out of the registries' history: not all of it "
                            + "has been read a second time.");
        }
        count("gap", "registry_gaps", "block range", "The events missing from %s, which no node has served yet.");
        Optional<String> confirmed = chain.text("confirmed_block");
        if (confirmed.isPresent() && !confirmed.equals(chain.text("index_block"))) {
            add(
                    "blocks_read_once",
                    "Whether a node left events out of the blocks after " + confirmed.get()
                            + ": they have been read only once.");
        }
        count("malformed_logs", "malformed_logs", "registry log", "The meaning of %s of an unknown shape.");
    }

    private void population() {
        String why = chain.figure("population_gap").notMeasured();
        if (why != null && !chain.is("registry_state", "not indexed")) {
            add("population", "Whether it holds every agent: " + why + ".");
        }
        chain.nonZero("population_gap")
                .filter(gap -> gap.signum() > 0)
                .ifPresent(gap -> add(
                        "missing_agents", Words.count(gap, "agent") + " that the registry counted at the last check."));
    }

    private void payments() {
        if (chain.is("census", "off")) {
            add("census_off", "The payments of agents that nobody has asked about: the census is off.");
        }
        Optional<BigInteger> tracked = chain.nonZero("wallets_tracked");
        tracked.map(all -> all.subtract(chain.nonZero("wallets_covered").orElse(BigInteger.ZERO)))
                .filter(unfinished -> unfinished.signum() > 0)
                .ifPresent(unfinished -> add(
                        "wallet_backfill",
                        "The earlier payments of " + Words.count(unfinished, "wallet") + " still being backfilled."));
        count(
                "levels_without_payments",
                "agents_payments_not_measured",
                "agent",
                "The true level of %s judged without a measure of payments. It may be higher.");
    }

    private void findings() {
        if (chain.is("outbound_reach", "none") || chain.is("outbound_reach", "loopback")) {
            add("outbound_off", "What any document or endpoint on the internet says: this site does not contact them.");
        }
        count("claims_unchecked", "claims_without_verdict", "claim", "The truth of %s not checked yet.");
        count("verdicts_unknown", "verdicts_unknown", "claim", "The truth of %s that a check could not settle.");
        count("documents_unasked", "documents_never_asked", "document", "The content of %s not asked for yet.");
        count(
                "documents_unread",
                "agents_document_unknown",
                "agent",
                "What is registered for %s: we failed to read it.");
    }

    private void count(String id, String figure, String noun, String sentence) {
        chain.nonZero(figure).ifPresent(number -> add(id, sentence.replace("%s", Words.count(number, noun))));
    }

    private void add(String id, String text) {
        found.add(new Unknown(id, chain.chain(), chain.say(text)));
    }

    private static Unknown always(String id, String text) {
        return new Unknown(id, null, text);
    }
}
