package dev.counterfoil.core.inputs;

import dev.counterfoil.core.signing.VerifyingKey;
import dev.counterfoil.core.table.Numbers;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operator's rules, checked and ready to apply. No limit in a caller's rows can loosen them. */
public final class InputRules {
    public static final InputRules NONE = new InputRules(null, Map.of(), Map.of());

    private static final int MOST_KEYS = 256;

    /** {@code sources} holds the keys of names; if it is empty, any source is permitted. */
    record Rule(Name signal, boolean required, Limits limits, Set<String> sources) {
        boolean permits(String source) {
            return sources.isEmpty() || sources.contains(source);
        }
    }

    final Result.@Nullable RulesUsed used;
    final Map<String, Rule> bySignal;

    private final Map<String, VerifyingKey> keys;

    private InputRules(Result.@Nullable RulesUsed used, Map<String, Rule> bySignal, Map<String, VerifyingKey> keys) {
        this.used = used;
        this.bySignal = bySignal;
        this.keys = keys;
    }

    /** Throws {@link InvalidInput} for rules that cannot be met or that hold a likely slip, naming the field. */
    public static InputRules of(RulesDocument document) {
        if (document.signals().isEmpty() || document.signals().size() > Bounds.MOST_REQUIRED) {
            throw new InvalidInput("expected 1 to " + Bounds.MOST_REQUIRED + " signals").in("signals");
        }
        Map<String, Rule> rules = new LinkedHashMap<>();
        for (RulesDocument.SignalRule written : document.signals()) {
            String field = "signals[" + rules.size() + "].";
            Rule rule = rule(written, field);
            if (rules.put(rule.signal().key(), rule) != null) {
                throw new InvalidInput("this signal is listed twice").in(field + "signal");
            }
        }
        return new InputRules(
                new Result.RulesUsed(document.name(), document.version()),
                rules,
                keys(document.keys(), rules.values()));
    }

    private static Rule rule(RulesDocument.SignalRule written, String field) {
        Name signal = in(field + "signal", () -> Name.of(written.signal()));
        Limits limits = Limits.of(limit -> in(
                field + limit.column,
                () -> limit.checked(
                        switch (limit) {
                            case MAX_AGE -> Numbers.alone().read(written.maxAgeSeconds());
                            case TOLERANCE -> Numbers.alone().percent(written.tolerancePct());
                            case QUORUM -> BigDecimal.valueOf(written.quorum());
                        })));
        List<String> listed = written.sources();
        Set<String> sources = listed == null ? Set.of() : in(field + "sources", () -> sources(listed, limits.quorum()));
        return new Rule(signal, written.required(), limits, sources);
    }

    private static Set<String> sources(List<String> listed, int quorum) {
        Set<String> sources = new HashSet<>();
        for (String source : listed) {
            if (!sources.add(Name.of(source).key())) {
                throw new InvalidInput(source + " is listed twice");
            }
        }
        if (sources.size() < quorum) {
            throw new InvalidInput(
                    "a quorum of " + quorum + " needs at least as many sources; leave this out to permit any");
        }
        return sources;
    }

    private static Map<String, VerifyingKey> keys(Map<String, String> written, Collection<Rule> rules) {
        if (written.size() > MOST_KEYS) {
            throw new InvalidInput("expected at most " + MOST_KEYS + " keys").in("keys");
        }
        Map<String, VerifyingKey> keys = new HashMap<>();
        Set<String> taken = new HashSet<>();
        written.forEach((name, text) -> {
            String field = "keys." + Json.quotable(name);
            String source = in(field, () -> Name.of(name)).key();
            VerifyingKey key = in(field, () -> Signatures.key(text));
            if (rules.stream().noneMatch(rule -> rule.permits(source))) {
                // Were it a misspelling, the source that was meant would count unsigned.
                throw new InvalidInput("no signal permits this source").in(field);
            } else if (keys.put(source, key) != null) {
                throw new InvalidInput("this source is given two keys").in(field);
            } else if (!taken.add(key.id())) {
                throw new InvalidInput("another source has this key, and its holder would have two votes").in(field);
            }
        });
        return keys;
    }

    private static <T> T in(String field, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (InvalidInput invalid) {
            throw invalid.in(field);
        }
    }

    /** Why the rules do not let an observation count, or null if they do. A key holds for every signal. */
    @Nullable
    Status bar(Name signal, @Nullable Rule rule, Observation observation) {
        String source = observation.source().key();
        if (rule != null && !rule.permits(source)) {
            return Status.NOT_PERMITTED;
        }
        VerifyingKey key = keys.isEmpty() ? null : keys.get(source);
        return key == null ? null : Signatures.fault(key, signal, observation);
    }
}
