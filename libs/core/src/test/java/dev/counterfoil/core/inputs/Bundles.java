package dev.counterfoil.core.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words for the input gate's tests. */
final class Bundles {
    static final Instant NOW = Instant.parse("2027-01-02T12:00:00Z");
    static final String HEADER = "signal,source,value,age_seconds,max_age_seconds,tolerance_pct,quorum\n";
    static final String EXAMPLE = document("examples/inputs.csv");

    private Bundles() {}

    static String document(String name) {
        try {
            return Files.readString(Path.of(System.getProperty("counterfoil.home"), "docs", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Result judge(String rows, String... require) {
        return judge(rows, InputRules.NONE, require);
    }

    static Result judge(String rows, InputRules rules, String... require) {
        return InputGate.judge(Bundle.read(rows.getBytes(UTF_8), NOW, Bounds.OFFLINE), rules, List.of(require));
    }

    /** One signal of 60 s, 1% and a quorum of 2, from rows of source, value and age. */
    static Result.SignalResult price(String... rows) {
        return judge(HEADER
                        + Stream.of(rows).map(row -> "p," + row + ",60,1,2\n").collect(Collectors.joining()))
                .signals()
                .get(0);
    }

    /** Single quotes stand for double ones. */
    static InputRules rules(String json) {
        return InputRules.of(Json.read(json.replace('\'', '"').getBytes(UTF_8), RulesDocument.class));
    }

    static String fates(Result.SignalResult signal) {
        return signal.observations().stream().map(fate -> fate.status().word()).collect(Collectors.joining(" "));
    }

    static String band(Result.SignalResult signal) {
        return signal.low() + " " + signal.center() + " " + signal.high();
    }

    static void refuses(String rows, String message) {
        assertThatThrownBy(() -> judge(rows))
                .as(rows)
                .isInstanceOf(InvalidInput.class)
                .hasMessageStartingWith(message);
    }
}
