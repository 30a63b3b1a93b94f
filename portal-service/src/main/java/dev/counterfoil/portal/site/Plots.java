package dev.counterfoil.portal.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a plot's marks go, in percent of its box, so that it fits any width and its labels keep their size. */
final class Plots {
    private static final double LEFT = 14;
    private static final double RIGHT = 98;
    private static final double TOP = 4;
    private static final double BOTTOM = 86;
    private static final int MOST_SIGNALS = 100;
    private static final int MOST_OBSERVATIONS = 100;

    private Plots() {}

    /** Time across, and dollars up in powers of ten. Null if there is nothing to draw. */
    static @Nullable ObjectNode payments(JsonNode all) {
        ArrayNode payments = Json.MAPPER
                .createArrayNode()
                .addAll(all.valueStream()
                        .filter(each -> each.hasNonNull("amount_usd"))
                        .toList());
        if (payments.isEmpty()) {
            return null;
        }
        ToDoubleFunction<JsonNode> when =
                payment -> Instant.parse(payment.path("time").asText()).getEpochSecond();
        ToDoubleFunction<JsonNode> size =
                payment -> Math.log10(Math.max(1e-6, payment.path("amount_usd").asDouble()));
        var times = payments.valueStream().mapToDouble(when).summaryStatistics();
        var sizes = payments.valueStream().mapToDouble(size).summaryStatistics();
        int lowest = (int) Math.floor(sizes.getMin());
        int highest = Math.max(lowest + 1, (int) Math.ceil(sizes.getMax()));

        ObjectNode plot =
                Json.MAPPER.createObjectNode().put("from", day(times.getMin())).put("to", day(times.getMax()));
        for (int power = lowest; power <= highest; power++) {
            plot.withArrayProperty("rules")
                    .addObject()
                    .put("y", place(power, lowest, highest, BOTTOM, TOP))
                    .put("label", "$" + BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString());
        }
        for (JsonNode payment : payments) {
            String level = payment.path("level").asText();
            plot.withArrayProperty("dots")
                    .addObject()
                    .put("x", place(when.applyAsDouble(payment), times.getMin(), times.getMax(), LEFT, RIGHT))
                    .put("y", place(size.applyAsDouble(payment), lowest, highest, BOTTOM, TOP))
                    .put("level", level)
                    .put("line", level.equals("major") || level.equals("notable"))
                    .put(
                            "label",
                            "$%s on %s"
                                    .formatted(payment.path("amount_usd").asText(), day(when.applyAsDouble(payment))));
        }
        return plot;
    }

    /** The first signals, failing ones before the rest, each with its band and its first observations placed along one line. */
    static ArrayNode signals(JsonNode signals) {
        ArrayNode drawn = Json.MAPPER.createArrayNode();
        signals.valueStream()
                .sorted(Comparator.comparing(signal -> signal.path("passes").asBoolean()))
                .limit(MOST_SIGNALS)
                .forEach(signal -> drawn.add(band((ObjectNode) signal)));
        return drawn;
    }

    private static ObjectNode band(ObjectNode signal) {
        List<JsonNode> shown = signal.path("observations")
                .valueStream()
                .limit(MOST_OBSERVATIONS)
                .toList();
        var range = Stream.concat(
                        shown.stream().map(each -> each.path("value")),
                        Stream.of(signal.path("low"), signal.path("high")))
                .filter(value -> value.isValueNode() && !value.isNull())
                .mapToDouble(JsonNode::asDouble)
                .summaryStatistics();
        ToDoubleFunction<JsonNode> across =
                value -> place(value.asDouble(), range.getMin(), range.getMax(), 100 - RIGHT, RIGHT);
        shown.forEach(each -> ((ObjectNode) each).put("x", across.applyAsDouble(each.path("value"))));
        signal.put("hidden", signal.path("observations").size() > shown.size())
                .putArray("observations")
                .addAll(shown);
        if (signal.hasNonNull("center")) {
            double low = across.applyAsDouble(signal.path("low"));
            signal.putObject("band")
                    .put("x", low)
                    .put("width", rounded(across.applyAsDouble(signal.path("high")) - low))
                    .put("center", across.applyAsDouble(signal.path("center")));
        }
        return signal;
    }

    private static double place(double value, double least, double most, double from, double to) {
        return rounded(from + (to - from) * (most > least ? (value - least) / (most - least) : 0.5));
    }

    private static double rounded(double percent) {
        return Math.round(percent * 100) / 100.0;
    }

    private static String day(double seconds) {
        return LocalDate.ofInstant(Instant.ofEpochSecond((long) seconds), ZoneOffset.UTC)
                .toString();
    }
}
