package dev.counterfoil.core.inputs;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The three stages for one signal: freshness, agreement and quorum. */
final class Ballot {
    private final Signal signal;
    private final List<Observation> rows;
    private final Limits limits;
    private final Status[] statuses;

    /** Null if no source has a vote. The band is made again from it, since a bundle may hold a million ballots. */
    private @Nullable BigDecimal center;

    private int accepted;

    private record Band(BigDecimal center, BigDecimal low, BigDecimal high) {
        static Band around(BigDecimal center, BigDecimal tolerancePct) {
            BigDecimal reach = center.abs().multiply(tolerancePct).scaleByPowerOfTen(-2);
            return new Band(center, center.subtract(reach), center.add(reach));
        }

        boolean holds(BigDecimal value) {
            return value.compareTo(low) >= 0 && value.compareTo(high) <= 0;
        }
    }

    /** A source's newest row that counts so far, and whether another of the same age disagrees with it. */
    private static final class Newest {
        int row;
        boolean disputed;
    }

    private Ballot(Signal signal, Limits limits) {
        this.signal = signal;
        this.rows = signal.observations;
        this.limits = limits;
        this.statuses = new Status[rows.size()];
    }

    static Ballot hold(Signal signal, InputRules rules) {
        InputRules.Rule rule = rules.bySignal.get(signal.name.key());
        var ballot = new Ballot(signal, signal.limits(rule == null ? null : rule.limits()));
        ballot.screen(rules, rule);
        ballot.agree(ballot.votes());
        return ballot;
    }

    /** Sets aside the rows that do not count. Each of the others is superseded until it proves to be a vote. */
    private void screen(InputRules rules, InputRules.@Nullable Rule rule) {
        for (int i = 0; i < statuses.length; i++) {
            Status barred = rules.bar(signal.name, rule, rows.get(i));
            boolean stale = rows.get(i).age().compareTo(limits.maxAge()) > 0;
            statuses[i] = barred != null ? barred : stale ? Status.STALE : Status.SUPERSEDED;
        }
    }

    /** The row of each source that has a vote. */
    private int[] votes() {
        if (statuses.length == 1) {
            return statuses[0] == Status.SUPERSEDED ? new int[] {0} : new int[0];
        }
        Map<String, Newest> bySource = new HashMap<>(statuses.length * 4 / 3 + 1);
        var newestOf = new Newest[statuses.length];
        for (int i = 0; i < statuses.length; i++) {
            if (statuses[i] == Status.SUPERSEDED) {
                newestOf[i] = consider(bySource, i);
            }
        }
        int[] votes = new int[bySource.size()];
        int count = 0;
        for (int i = 0; i < statuses.length; i++) {
            Newest newest = newestOf[i];
            if (newest != null && newest.disputed && compareAges(i, newest.row) == 0) {
                statuses[i] = Status.CONFLICTING;
            } else if (newest != null && newest.row == i) {
                votes[count++] = i;
            }
        }
        return Arrays.copyOf(votes, count);
    }

    private Newest consider(Map<String, Newest> bySource, int row) {
        var first = new Newest();
        Newest newest = Objects.requireNonNullElse(
                bySource.putIfAbsent(rows.get(row).source().key(), first), first);
        int order = newest == first ? -1 : compareAges(row, newest.row);
        if (order < 0) {
            newest.row = row;
            newest.disputed = false;
        } else if (order == 0
                && rows.get(row).value().compareTo(rows.get(newest.row).value()) != 0) {
            newest.disputed = true;
        }
        return newest;
    }

    private int compareAges(int row, int other) {
        return rows.get(row).age().compareTo(rows.get(other).age());
    }

    private void agree(int[] votes) {
        if (votes.length == 0) {
            return;
        } else if (votes.length == 1) {
            // A lone vote is its own centre, and so inside any band.
            center = rows.get(votes[0]).value();
            statuses[votes[0]] = Status.ACCEPTED;
            accepted = 1;
            return;
        }
        var values = new BigDecimal[votes.length];
        Arrays.setAll(values, i -> rows.get(votes[i]).value());
        center = Decimals.median(values);
        Band band = Band.around(center, limits.tolerancePct());
        for (int row : votes) {
            boolean inside = band.holds(rows.get(row).value());
            statuses[row] = inside ? Status.ACCEPTED : Status.DEVIANT;
            accepted += inside ? 1 : 0;
        }
    }

    boolean passes() {
        return accepted >= limits.quorum();
    }

    /** For a signal that passes, the seconds until fewer than a quorum of its accepted observations are fresh. */
    BigDecimal secondsLeft() {
        var ages = new BigDecimal[accepted];
        int count = 0;
        for (int i = 0; i < statuses.length; i++) {
            if (statuses[i] == Status.ACCEPTED) {
                ages[count++] = rows.get(i).age();
            }
        }
        return limits.maxAge().subtract(Decimals.select(ages, limits.quorum() - 1));
    }

    Result.SignalResult result(Set<String> required) {
        Band band = center == null ? null : Band.around(center, limits.tolerancePct());
        return new Result.SignalResult(
                signal.name.text(),
                passes(),
                passes() ? null : shortfall(),
                required.contains(signal.name.key()),
                band == null ? null : Decimals.plain(band.center()),
                band == null ? null : Decimals.plain(band.low()),
                band == null ? null : Decimals.plain(band.high()),
                accepted,
                limits.quorum(),
                Decimals.plain(limits.maxAge()),
                Decimals.plain(limits.tolerancePct()),
                new Computed<>(statuses.length, this::fate));
    }

    private Result.Fate fate(int index) {
        Observation row = rows.get(index);
        return new Result.Fate(
                row.source().text(),
                Decimals.plain(row.value()),
                Decimals.plain(row.age().max(BigDecimal.ZERO)),
                statuses[index]);
    }

    /** Such as: 1 source is accepted, and the quorum is 2 (other rows: 2 deviant). */
    private String shortfall() {
        var text = new StringBuilder(48)
                .append(accepted)
                .append(accepted == 1 ? " source is" : " sources are")
                .append(" accepted, and the quorum is ")
                .append(limits.quorum());
        if (accepted < statuses.length) {
            Map<Status, Integer> others = new EnumMap<>(Status.class);
            for (Status status : statuses) {
                others.merge(status, 1, Integer::sum);
            }
            others.remove(Status.ACCEPTED);
            var counts = new StringJoiner(", ", " (other rows: ", ")");
            others.forEach((status, count) -> counts.add(count + " " + status.word()));
            text.append(counts);
        }
        return text.append('.').toString();
    }
}
