package dev.counterfoil.core.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.table.Row;
import dev.counterfoil.core.table.Table;
import dev.counterfoil.core.value.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Observations as a caller gave them at one moment, read and checked but not yet judged. */
public final class Bundle {
    static final Duration CLOCK_SKEW = Duration.ofSeconds(2);

    private static final String SIGNAL = "signal";
    private static final String SOURCE = "source";
    private static final String VALUE = "value";
    private static final String AGE = "age_seconds";
    private static final String TIME = "observed_at";
    private static final String SIGNATURE = "signature";

    private static final Table TABLE = new Table(
            List.of(SIGNAL, SOURCE, VALUE),
            List.of(AGE, TIME, Limit.MAX_AGE.column, Limit.TOLERANCE.column, Limit.QUORUM.column, SIGNATURE),
            List.of(VALUE, AGE, Limit.MAX_AGE.column, Limit.TOLERANCE.column, Limit.QUORUM.column),
            // Under rules a limit may be left out, so one under another heading would be dropped without a word.
            Map.of(
                    Limit.MAX_AGE.column, Pattern.compile("max(imum)?age|agemax|agelimit"),
                    Limit.TOLERANCE.column, Pattern.compile("toler|^tol(pct)?$"),
                    Limit.QUORUM.column, Pattern.compile("quor|qourum|min(imum)?sources")));

    /** A title may begin with a bracket too, so what follows it counts. */
    private static final Pattern JSON_OPENING = Pattern.compile("\\[[\\[{\\]\"]|\\{[\"}']");

    final Instant now;
    final Map<String, Signal> signals = new LinkedHashMap<>();

    private final Bounds bounds;
    private final Instant latest;

    /** Names repeat, so rows share them. One that loses its slot is only made again. */
    private final @Nullable Name[] recentNames = new Name[4096];

    private final Function<String, Name> names = this::name;
    private @Nullable Signal previous;
    private int rows;
    private int signatures;

    private Bundle(Instant now, Bounds bounds) {
        this.now = now;
        this.bounds = bounds;
        this.latest = now.plus(CLOCK_SKEW);
    }

    /** Reads CSV or JSON, whichever it is, or throws {@link InvalidInput} naming the place at fault. */
    public static Bundle read(byte[] content, Instant now, Bounds bounds) {
        bounds.requireSize(content.length);
        var bundle = new Bundle(now, bounds);
        String opening = opening(content);
        try {
            if (JSON_OPENING.matcher(opening).lookingAt()) {
                TABLE.readJson(new ByteArrayInputStream(content), bundle::add);
            } else if (!opening.isEmpty() || !isBlank(content)) {
                bounds.requireLines(content);
                TABLE.read(new ByteArrayInputStream(content), bundle::add);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bundle;
    }

    /** The first visible ASCII, which is the same in UTF-8 and UTF-16 and with a byte-order mark or without. */
    private static String opening(byte[] content) {
        var visible = new StringBuilder();
        for (int i = 0; i < content.length && visible.length() < 2; i++) {
            if (content[i] > ' ') {
                visible.append((char) content[i]);
            }
        }
        return visible.toString();
    }

    private static boolean isBlank(byte[] content) {
        return new String(content, UTF_8).replace('\ufeff', ' ').isBlank();
    }

    private void add(Row row) {
        bounds.requireRows(++rows);
        Name name = row.read(SIGNAL, names);
        Signal signal = signals.get(name.key());
        if (signal == null) {
            signal = new Signal(name, row);
            signals.put(name.key(), signal);
        }
        Name source = row.read(SOURCE, names);
        BigDecimal value = row.number(VALUE, Function.identity());
        Instant time = row.has(TIME) ? time(row) : null;
        signal.observations.add(new Observation(source, value, age(row, time), time, signature(row)));
        signal.takeLimits(row);
        if (previous != null && previous != signal) {
            signal.shareLimits(previous);
        }
        previous = signal;
    }

    private Name name(String text) {
        int slot = text.hashCode() & (recentNames.length - 1);
        Name name = recentNames[slot];
        if (name == null || !name.text().equals(text)) {
            name = Name.of(text);
            recentNames[slot] = name;
        }
        return name;
    }

    private Instant time(Row row) {
        if (row.has(AGE)) {
            throw row.blame(TIME, new InvalidInput("the row gives " + AGE + " too; give one of them"));
        }
        Instant time = row.zonedTime(TIME);
        if (time.isAfter(latest)) {
            throw row.blame(TIME, new InvalidInput("this time is in the future; it is now " + now));
        }
        return time;
    }

    private BigDecimal age(Row row, @Nullable Instant time) {
        if (time != null) {
            return Decimals.seconds(now.getEpochSecond() - time.getEpochSecond(), now.getNano() - time.getNano());
        } else if (!row.has(AGE)) {
            throw row.blame(AGE, new InvalidInput("a row needs " + AGE + " or " + TIME));
        }
        BigDecimal age = row.number(AGE, Function.identity());
        if (age.signum() < 0) {
            throw row.blame(AGE, new InvalidInput("an age cannot be negative"));
        }
        return age;
    }

    private String signature(Row row) {
        String signature = row.text(SIGNATURE);
        if (!signature.isEmpty() && ++signatures > Bounds.MOST_SIGNATURES) {
            throw new InvalidInput("the bundle has more than the limit of " + Bounds.MOST_SIGNATURES + " signed rows");
        }
        return signature;
    }

    /** The rows as JSON, signal by signal. Read again at the same moment, they give the same result. */
    public List<Map<String, String>> rows() {
        List<Map<String, String>> all = new ArrayList<>(rows);
        for (Signal signal : signals.values()) {
            int first = all.size();
            signal.observations.forEach(each -> all.add(row(signal, each)));
            for (Limit limit : Limit.ALL) {
                BigDecimal given = signal.ownLimit(limit);
                if (given != null) {
                    all.get(first).put(limit.column, Decimals.plain(given));
                }
            }
        }
        return all;
    }

    private static Map<String, String> row(Signal signal, Observation observation) {
        Map<String, String> row = new LinkedHashMap<>();
        row.put(SIGNAL, signal.name.text());
        row.put(SOURCE, observation.source().text());
        row.put(VALUE, Decimals.plain(observation.value()));
        Instant time = observation.observedAt();
        row.put(time == null ? AGE : TIME, time == null ? Decimals.plain(observation.age()) : time.toString());
        if (!observation.signature().isEmpty()) {
            row.put(SIGNATURE, observation.signature());
        }
        return row;
    }
}
