package dev.counterfoil.core.level;

import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.record.RegistrationFile;
import dev.counterfoil.core.record.RegistrationFile.Form;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;

/** L0 to L6, each of which rests on the one before. */
final class RecordLevels {
    private RecordLevels() {}

    static List<Rung> of(AgentRecord record) {
        boolean hasUri = record.uri() != null;
        List<Rung> rungs = new ArrayList<>();
        rungs.add(onChain(record, 0, true, "registered in block " + record.registeredAtBlock()));
        rungs.add(onChain(record, 1, hasUri, hasUri ? "it has a URI" : "its URI is empty"));
        for (int level = 2; level <= 6; level++) {
            Rung below = rungs.get(level - 1);
            rungs.add(below.isHeld() ? above(below, record) : below.blocksNext());
        }
        return rungs;
    }

    private static Rung onChain(AgentRecord record, int level, boolean held, String detail) {
        return Rung.measured(level, held, detail, record.indexedAt(), record.block());
    }

    private static Rung above(Rung below, AgentRecord record) {
        if (below.level() == 1) {
            return resolves(record);
        }
        RegistrationFile file = Objects.requireNonNull(record.file());
        Instant readAt = Objects.requireNonNull(below.measuredAt());
        return switch (below.level()) {
            case 2 ->
                file.form() == Form.BEYOND_LIMITS
                        ? Rung.notMeasured(3, "the document is deeper or longer than we read")
                        : Rung.measured(3, file.form() == Form.DESCRIPTION, words(file.form()), readAt, below.block());
            case 3 -> {
                int services = file.servicesWithEndpoint();
                yield Rung.measured(4, services > 0, "services with an endpoint: " + services, readAt, below.block());
            }
            case 4 ->
                record.asked().isEmpty()
                        ? Rung.measured(5, false, "none of its services is on the web", readAt, below.block())
                        : anyEndpoint(5, record, RecordLevels::isAlive, "answered");
            default -> anyEndpoint(6, record, seen -> seen.handshake() != null, "completed a handshake");
        };
    }

    private static Rung resolves(AgentRecord record) {
        Probe probe = record.probe();
        if (probe == null) {
            return Rung.notMeasured(2, "its URI has not been asked yet");
        }
        Probe.Try shown = probe.shown();
        if (shown == null) {
            return Rung.notMeasured(
                    2,
                    "we could not read its URI: " + probe.last().observation().reason());
        }
        Observation seen = shown.observation();
        return Rung.measured(
                2,
                record.file() != null,
                lower(seen.state()) + ": " + seen.reason(),
                shown.at(),
                seen.state() == ProbeState.ONCHAIN ? record.block() : null);
    }

    private static boolean isAlive(Observation seen) {
        return seen.state() == ProbeState.ANSWERED || seen.state() == ProbeState.PAYWALLED;
    }

    /** One endpoint's yes stands whatever the others say. A no needs every endpoint's. */
    private static Rung anyEndpoint(int level, AgentRecord record, Predicate<Observation> passes, String did) {
        List<Instant> failed = new ArrayList<>();
        for (int position : record.asked()) {
            Probe probe = record.endpoints().get(position);
            Probe.Try shown = probe == null ? null : probe.shown();
            if (shown != null && passes.test(shown.observation())) {
                String detail = "services[%d] %s: %s"
                        .formatted(position, did, shown.observation().reason());
                return Rung.measured(level, true, detail, shown.at(), null);
            } else if (shown != null) {
                failed.add(shown.at());
            }
        }
        int all = record.asked().size();
        if (failed.size() < all) {
            return Rung.notMeasured(
                    level,
                    "web endpoints not asked yet, or that we could not read: %d of %d"
                            .formatted(all - failed.size(), all));
        }
        Instant oldest = failed.stream().min(Comparator.naturalOrder()).orElseThrow();
        return Rung.measured(level, false, "none of its web endpoints (%d) %s".formatted(all, did), oldest, null);
    }

    private static String words(Form form) {
        return form == Form.DESCRIPTION
                ? "the document describes an agent"
                : "the document is not an agent's description: " + lower(form);
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
