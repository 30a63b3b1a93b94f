package dev.counterfoil.indexer.api;

import dev.counterfoil.core.level.AgentRecord;
import dev.counterfoil.core.record.Departure;
import dev.counterfoil.core.record.Observation.Handshake;
import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.record.Reading;
import dev.counterfoil.core.record.RegistrationFile;
import dev.counterfoil.core.value.Untrusted;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A registration's URI and the document behind it. Whatever was not read is null.
 *
 * @param state of the last try, or {@code no_uri} or {@code never_asked}
 * @param earlier what the last readable try showed, if the last try was not one; the document is then from that time
 */
@RegisterForReflection(ignoreNested = false)
public record RecordView(
        @Nullable Untrusted uri,
        String state,
        @Nullable String reason,
        @Nullable Instant askedAt,
        @Nullable Asked earlier,
        RegistrationFile.@Nullable Form form,
        @Nullable Untrusted description,
        @Nullable List<ServiceView> services,
        @Nullable Boolean x402,
        @Nullable Boolean active,
        @Nullable List<Untrusted> supportedTrust,
        @Nullable Boolean pointsBack,
        @Nullable List<Departure> departures,
        @Nullable Boolean shortened,
        String definition) {

    public record Asked(
            ProbeState state, String reason, @Nullable Handshake handshake, Instant askedAt) {
        static Asked of(Probe.Try made) {
            var seen = made.observation();
            return new Asked(seen.state(), seen.reason(), seen.handshake(), made.at());
        }

        static @Nullable Asked earlier(@Nullable Probe probe) {
            return probe == null || probe.shown() == null || probe.shown().equals(probe.last())
                    ? null
                    : of(probe.shown());
        }
    }

    /** A service. Its probe is null unless it is among the web endpoints that are asked, and has been. */
    public record ServiceView(
            @Nullable Untrusted name,
            @Nullable Untrusted endpoint,
            @Nullable Asked probe,
            @Nullable Asked earlier) {}

    static RecordView of(AgentRecord record, RegistrationFile.Pointer agent) {
        Asked last = record.probe() == null ? null : Asked.of(record.probe().last());
        String unasked = record.uri() == null ? "no_uri" : "never_asked";
        RegistrationFile any = record.file();
        RegistrationFile file = any != null && any.form() == RegistrationFile.Form.DESCRIPTION ? any : null;
        return new RecordView(
                record.uri(),
                last == null ? unasked : last.state().name().toLowerCase(Locale.ROOT),
                last == null ? null : last.reason(),
                last == null ? null : last.askedAt(),
                Asked.earlier(record.probe()),
                any == null ? null : any.form(),
                file == null ? null : file.description(),
                file == null ? null : services(record, file),
                file == null ? null : file.x402(),
                file == null ? null : file.active(),
                file == null ? null : file.supportedTrust(),
                file == null ? null : file.pointsBackAt(agent),
                file == null ? null : file.departures(),
                file == null ? null : file.shortened(),
                Reading.DEFINITION);
    }

    private static List<ServiceView> services(AgentRecord record, RegistrationFile file) {
        return IntStream.range(0, file.services().size())
                .mapToObj(at -> {
                    Probe probe = record.endpoints().get(at);
                    RegistrationFile.Service service = file.services().get(at);
                    return new ServiceView(
                            service.name(),
                            service.endpoint(),
                            probe == null ? null : Asked.of(probe.last()),
                            Asked.earlier(probe));
                })
                .toList();
    }
}
