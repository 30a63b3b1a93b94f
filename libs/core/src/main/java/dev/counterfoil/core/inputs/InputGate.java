package dev.counterfoil.core.inputs;

import dev.counterfoil.core.value.InvalidInput;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides whether a bundle's signals may be acted on. It is a pure function, so a recorded result can be replayed. */
public final class InputGate {
    public static final String DEFINITION = "counterfoil.inputs.v1";

    private InputGate() {}

    /** {@code require} names signals that must be present, besides those that the rules require. */
    public static Result judge(Bundle bundle, InputRules rules, List<String> require) {
        Map<String, Name> required = required(rules, require);
        List<Ballot> ballots = new ArrayList<>(bundle.signals.size());
        bundle.signals.values().forEach(signal -> ballots.add(Ballot.hold(signal, rules)));
        List<Result.SignalResult> absent = required.values().stream()
                .filter(name -> !bundle.signals.containsKey(name.key()))
                .map(name -> absent(name, rules.bySignal.get(name.key())))
                .toList();

        int all = ballots.size() + absent.size();
        long passing = ballots.stream().filter(Ballot::passes).count();
        boolean allowed = !ballots.isEmpty() && passing == all;
        return new Result(
                allowed ? Result.Decision.ALLOW : Result.Decision.BLOCK,
                ballots.isEmpty() ? "There are no observations." : "Signals that pass: " + passing + " of " + all + ".",
                allowed ? freshUntil(bundle.now, ballots) : null,
                bundle.now,
                DEFINITION,
                rules.used,
                new Computed<>(
                        all,
                        i -> i < ballots.size()
                                ? ballots.get(i).result(required.keySet())
                                : absent.get(i - ballots.size())));
    }

    private static Map<String, Name> required(InputRules rules, List<String> require) {
        Map<String, Name> required = new LinkedHashMap<>();
        rules.bySignal.values().stream()
                .filter(InputRules.Rule::required)
                .forEach(rule -> required.put(rule.signal().key(), rule.signal()));
        try {
            if (require.size() > Bounds.MOST_REQUIRED) {
                throw new InvalidInput("expected at most " + Bounds.MOST_REQUIRED + " signals");
            }
            require.stream().map(Name::of).forEach(name -> required.putIfAbsent(name.key(), name));
        } catch (InvalidInput invalid) {
            throw invalid.in("require");
        }
        return required;
    }

    private static Result.SignalResult absent(Name name, InputRules.@Nullable Rule rule) {
        Limits limits = rule == null ? null : rule.limits();
        return new Result.SignalResult(
                name.text(),
                false,
                "It is required, and no row gives it.",
                true,
                null,
                null,
                null,
                0,
                limits == null ? null : limits.quorum(),
                limits == null ? null : Decimals.plain(limits.maxAge()),
                limits == null ? null : Decimals.plain(limits.tolerancePct()),
                List.of());
    }

    private static Instant freshUntil(Instant now, List<Ballot> ballots) {
        BigDecimal left = ballots.stream()
                .map(Ballot::secondsLeft)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return now.plusSeconds(left.longValue())
                .plusNanos(left.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }
}
