package dev.counterfoil.core.decision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.log.Unproven;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Follows a decision chain line by line: checks its links, notes what should not have happened, and counts. */
public final class ChainReader {
    private static final int MOST_WARNINGS = 100;

    private final Set<String> sends = new HashSet<>();
    private final Set<String> refusals = new HashSet<>();
    private final Map<String, Set<Closing.Status>> outcomes = new HashMap<>();
    private final Map<String, Long> byChoice = new TreeMap<>();
    private final Map<String, Long> byBand = new TreeMap<>();
    private final Map<String, Long> byStatus = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();
    private String head = Link.GENESIS;
    private long line;
    private long entries;
    private long underClaimed;

    /**
     * What the chain holds. Outcomes are not counted as decisions.
     *
     * @param underClaimed decisions whose band was raised to its floor
     * @param open SEND decisions that have no outcome
     * @param warnings the first hundred entries that are intact and should not be there
     */
    public record Summary(
            long entries,
            String head,
            long decisions,
            Map<String, Long> byDecision,
            Map<String, Long> byRiskBand,
            long underClaimed,
            Map<String, Long> outcomes,
            long open,
            List<String> warnings) {}

    /** Takes the next physical line. Gives nothing for a blank one, and throws {@link Unproven} at a break. */
    public Optional<Link> read(byte[] bytes) {
        line++;
        if (new String(bytes, UTF_8).replace("\uFEFF", "").isBlank()) {
            return Optional.empty();
        }
        try {
            Link link = Link.parse(bytes);
            follow(link);
            return Optional.of(link);
        } catch (Unproven broken) {
            throw new Unproven("line " + line + ": " + broken.getMessage());
        }
    }

    /** Why the decision with this hash cannot have an outcome of that status next, if it cannot. */
    public Optional<String> objection(String decisionHash, Closing.Status next) {
        if (!sends.contains(decisionHash) && !refusals.contains(decisionHash)) {
            return Optional.of("no decision before it has that hash");
        }
        return Closing.objection(sends.contains(decisionHash), outcomes.getOrDefault(decisionHash, Set.of()), next);
    }

    public Summary summary() {
        long open = sends.stream().filter(hash -> !outcomes.containsKey(hash)).count();
        return new Summary(
                entries,
                head,
                (long) sends.size() + refusals.size(),
                byChoice,
                byBand,
                underClaimed,
                byStatus,
                open,
                warnings);
    }

    private void follow(Link link) {
        String previous = link.text("prev_hash");
        if (!previous.equals(head)) {
            throw new Unproven("its prev_hash is not "
                    + (entries == 0
                            ? "the first entry's, so the start was removed"
                            : "the hash of the entry before it; ")
                    + (entries == 0
                            ? ""
                            : previous.equals(Link.GENESIS)
                                    ? "a writer began the chain again here"
                                    : "an entry was removed, moved, repeated or rewritten"));
        } else if (!link.matchesItsHash()) {
            throw new Unproven("its entry_hash does not match its content, which was changed");
        }
        head = link.hash();
        entries++;
        if (link.text("type").equals(Link.OUTCOME)) {
            outcome(link);
        } else {
            decision(link);
        }
    }

    private void decision(Link link) {
        (link.isSend() ? sends : refusals).add(link.hash());
        String choice = link.text("decision");
        String band = link.text("risk_band");
        boolean known = Stream.of(Choice.values()).anyMatch(each -> each.name().equals(choice));
        boolean ranked =
                Stream.of(RiskBand.values()).anyMatch(each -> each.toString().equals(band));
        byChoice.merge(known ? choice : "other", 1L, Long::sum);
        byBand.merge(ranked ? band : "other", 1L, Long::sum);
        if (link.fields().has("risk_band_claimed")
                && !link.text("risk_band_claimed").equals(band)) {
            underClaimed++;
        }
        if (!known || !ranked) {
            warn(known ? "its risk_band is not one of the five" : "it is neither an outcome nor a known decision");
        } else if (choice.equals(Choice.NO_SEND.name())
                && link.text("no_go_reason").isBlank()) {
            warn("a NO_SEND without its reason");
        }
    }

    private void outcome(Link link) {
        Closing.Status status = Closing.statusOf(link);
        String decision = link.text("decision_ref");
        objection(decision, status).ifPresent(why -> warn("an outcome, but " + why));
        outcomes.computeIfAbsent(decision, first -> EnumSet.noneOf(Closing.Status.class))
                .add(status);
        byStatus.merge(status.name().toLowerCase(Locale.ROOT), 1L, Long::sum);
    }

    private void warn(String what) {
        if (warnings.size() < MOST_WARNINGS) {
            warnings.add("line " + line + ": " + what);
        }
    }
}
