package dev.counterfoil.core.pass;

import static dev.counterfoil.core.pass.PassDefinition.APPROVALS_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.FREEZE_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.INDEX_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.IN_CHARACTER_FOR;
import static dev.counterfoil.core.pass.PassDefinition.LEAST_LEVEL;
import static dev.counterfoil.core.pass.PassDefinition.LEVEL_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.NO_INCIDENT_FOR;
import static dev.counterfoil.core.pass.PassDefinition.PAID_WITHIN;
import static dev.counterfoil.core.pass.PassDefinition.WATCH_STALE_AFTER;

import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.pass.Check.Code;
import dev.counterfoil.core.pass.Check.Result;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.Measured;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The eight checks at one moment. A sentence of a check that held names no date or address, so that the records of
 * most Passes can share one copy.
 */
public final class Checks {
    private final Evidence evidence;
    private final Instant now;

    private record Finding(Result result, String detail) {}

    private Checks(Evidence evidence, Instant now) {
        this.evidence = evidence;
        this.now = now;
    }

    /** In the order of {@link Code}. */
    public static List<Check> take(Evidence evidence, Instant now) {
        var checks = new Checks(evidence, now);
        return Stream.of(Code.values())
                .map(code -> {
                    Finding found = checks.find(code);
                    return new Check(code, found.result(), found.detail());
                })
                .toList();
    }

    public static boolean isStale(Instant readAt, Duration limit, Instant now) {
        return !readAt.plus(limit).isAfter(now);
    }

    /**
     * When time alone could next change a result. It leaves out the index and the Watch going stale, which befalls every
     * agent at once.
     */
    public static Optional<Instant> nextTurn(Evidence evidence, Instant now) {
        List<Instant> turns = new ArrayList<>();
        expiry(evidence.level(), LEVEL_STALE_AFTER, turns);
        evidence.freezes().values().forEach(freeze -> expiry(freeze, FREEZE_STALE_AFTER, turns));
        evidence.unlimitedApprovals().values().forEach(open -> expiry(open, APPROVALS_STALE_AFTER, turns));
        evidence.conduct().known().ifPresent(conduct -> {
            Stream.of(PAID_WITHIN, NO_INCIDENT_FOR, IN_CHARACTER_FOR)
                    .map(conduct.since()::plus)
                    .forEach(turns::add);
            Optional.ofNullable(conduct.newest())
                    .ifPresent(paid -> turns.add(paid.at().plus(PAID_WITHIN)));
            Optional.ofNullable(conduct.incidentAt()).ifPresent(at -> turns.add(at.plus(NO_INCIDENT_FOR)));
            Optional.ofNullable(conduct.outOfCharacterAt()).ifPresent(at -> turns.add(at.plus(IN_CHARACTER_FOR)));
        });
        return turns.stream().filter(now::isBefore).min(Comparator.naturalOrder());
    }

    private static void expiry(Measurement<?> measurement, Duration limit, List<Instant> turns) {
        if (measurement instanceof Measured<?> read) {
            turns.add(read.measuredAt().plus(limit));
        }
    }

    private Finding find(Code code) {
        // Every source hears of a change through the index, so none is fresher than it is.
        if (isStale(evidence.indexedAt(), INDEX_STALE_AFTER, now)) {
            return notChecked("The index is more than %d minutes behind the chain.", INDEX_STALE_AFTER.toMinutes());
        }
        return switch (code) {
            case LEVEL -> from(evidence.level(), "The level", LEVEL_STALE_AFTER, this::level);
            case NO_OPEN_INCIDENT -> fromWatch(Checks::noOpenIncident);
            case RECENT_PAYMENT -> fromWatch(this::recentPayment);
            case NEWEST_PAYMENT_IN_CHARACTER -> fromWatch(Checks::newestPayment);
            case NO_FREEZE -> everyWallet(evidence.freezes(), "The freeze state", FREEZE_STALE_AFTER, Checks::noFreeze);
            case NO_UNLIMITED_APPROVAL ->
                everyWallet(
                        evidence.unlimitedApprovals(), "The blast radius", APPROVALS_STALE_AFTER, Checks::noApproval);
            case NO_RECENT_INCIDENT ->
                fromWatch(conduct -> noneWithin(NO_INCIDENT_FOR, "harm incident", conduct.incidentAt(), conduct));
            case MONTH_IN_CHARACTER -> fromWatch(this::monthInCharacter);
        };
    }

    private Finding level(int level) {
        String basis = evidence.registered() ? "" : " It has no registration here, so its payments alone were judged.";
        return level >= LEAST_LEVEL
                ? held("Its level is L%d or above.%s", LEAST_LEVEL, basis)
                : failed("Its level is below L%d: it has made no counted payment.%s", LEAST_LEVEL, basis);
    }

    private static Finding noOpenIncident(Conduct conduct) {
        return conduct.openIncidents() == 0
                ? held("No harm incident is open.")
                : failed("Open harm incidents: %d.", conduct.openIncidents());
    }

    private Finding recentPayment(Conduct conduct) {
        Conduct.Payment newest = conduct.newest();
        if (newest == null || isStale(newest.at(), PAID_WITHIN, now)) {
            return reaches(conduct, PAID_WITHIN)
                    ? failed("It has made no counted payment in %d days.", PAID_WITHIN.toDays())
                    : tooShort(conduct, PAID_WITHIN);
        }
        return newest.inherited()
                ? failed("It has made no counted payment since it changed owner.")
                : held("It made a counted payment in the last %d days.", PAID_WITHIN.toDays());
    }

    private static Finding newestPayment(Conduct conduct) {
        Conduct.Payment newest = conduct.newest();
        if (newest == null) {
            return notChecked("It has no counted payment to score.");
        }
        return switch (newest.pattern()) {
            case IN_CHARACTER -> held("Its newest payment is in character.");
            case OUT_OF_CHARACTER -> failed("The payment of %s, its newest, is out of character.", newest.at());
            case UNSCORED -> notChecked("It has too little history for its newest payment to be scored.");
            case NOT_IN_DOLLARS ->
                notChecked("Its newest payment is in a token that is not a dollar, which is not scored.");
        };
    }

    private Finding monthInCharacter(Conduct conduct) {
        Finding found = noneWithin(IN_CHARACTER_FOR, "payment out of character", conduct.outOfCharacterAt(), conduct);
        Conduct.Payment newest = conduct.newest();
        if (found.result() == Result.HELD && newest != null && newest.pattern() == Conduct.Pattern.NOT_IN_DOLLARS) {
            return newestPayment(conduct);
        }
        boolean unscored = newest == null || newest.pattern() == Conduct.Pattern.UNSCORED;
        return found.result() == Result.HELD && unscored
                ? notChecked("It has too little history for its payments to be scored.")
                : found;
    }

    private Finding noneWithin(Duration window, String what, @Nullable Instant newest, Conduct conduct) {
        if (newest != null && !isStale(newest, window, now)) {
            return failed("It had a %s at %s, within %d days.", what, newest, window.toDays());
        }
        return reaches(conduct, window)
                ? held("It had no %s in %d days.", what, window.toDays())
                : tooShort(conduct, window);
    }

    private boolean reaches(Conduct conduct, Duration window) {
        return isStale(conduct.since(), window, now);
    }

    private static Finding tooShort(Conduct conduct, Duration window) {
        return notChecked("Its payments are known only since %s, not for %d days.", conduct.since(), window.toDays());
    }

    private static Finding noFreeze(Address wallet, Freeze freeze) {
        return freeze.frozen()
                ? failed("%s is frozen by the issuer of %s.", wallet, String.join(", ", freeze.tokens()))
                : held("No issuer of a listed token has frozen any of its wallets.");
    }

    private static Finding noApproval(Address wallet, int open) {
        return open > 0
                ? failed("Unlimited approvals from %s to a plain key or a delegated account: %d.", wallet, open)
                : held("No unlimited approval to a plain key or a delegated account was found.");
    }

    /** One wallet's failure stands whatever the others show. To hold, it must hold for all. */
    private <T> Finding everyWallet(
            Map<Address, Measurement<T>> wallets, String source, Duration limit, BiFunction<Address, T, Finding> rule) {
        var worstFirst = List.of(Result.FAILED, Result.NOT_CHECKED, Result.HELD);
        return new TreeMap<>(wallets)
                .entrySet().stream()
                        .map(wallet -> from(
                                wallet.getValue(),
                                source + " of " + wallet.getKey(),
                                limit,
                                value -> rule.apply(wallet.getKey(), value)))
                        .min(Comparator.comparing(found -> worstFirst.indexOf(found.result())))
                        .orElse(notChecked("No wallet is bound to it."));
    }

    private Finding fromWatch(Function<Conduct, Finding> rule) {
        return from(evidence.conduct(), "The Watch's reading", WATCH_STALE_AFTER, rule);
    }

    private <T> Finding from(Measurement<T> measurement, String source, Duration limit, Function<T, Finding> rule) {
        if (measurement instanceof Measured<T> read) {
            return isStale(read.measuredAt(), limit, now)
                    ? notChecked(
                            "%s is stale: it dates from %s.",
                            source, read.measuredAt().truncatedTo(ChronoUnit.SECONDS))
                    : rule.apply(read.value());
        }
        return notChecked("%s is missing: %s.", source, ((NotMeasured<T>) measurement).why());
    }

    private static Finding held(String sentence, Object... values) {
        return new Finding(Result.HELD, String.format(Locale.ROOT, sentence, values));
    }

    private static Finding failed(String sentence, Object... values) {
        return new Finding(Result.FAILED, String.format(Locale.ROOT, sentence, values));
    }

    private static Finding notChecked(String sentence, Object... values) {
        return new Finding(Result.NOT_CHECKED, String.format(Locale.ROOT, sentence, values));
    }
}
