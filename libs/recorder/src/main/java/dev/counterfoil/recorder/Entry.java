package dev.counterfoil.recorder;

import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A record on its way to the database, serialised and hashed by whoever made it. */
public final class Entry {
    /** A kind of record, with the version of its content. */
    public record Kind(String name, int version) {}

    /**
     * How a record is found again.
     *
     * @param subject what it is about, such as an agent
     * @param tag marks one of the few records that another listing needs
     */
    public record Filing(
            @Nullable Long operator,
            String subject,
            @Nullable String tag) {}

    final UUID id;
    final Kind kind;
    final Filing filing;
    final List<Part> parts;
    final byte[] body;
    final byte[] digest;

    public Entry(UUID id, Kind kind, Filing filing, List<Part> parts, Object content) {
        this.id = id;
        this.kind = kind;
        this.filing = filing;
        this.parts = parts;
        List<String> citations = parts.stream().map(Part::citation).toList();
        this.body = Json.write(new Envelope<>(
                id,
                kind.name(),
                kind.version(),
                filing.operator(),
                filing.subject(),
                filing.tag(),
                citations,
                content));
        this.digest = Hashes.sha256(body);
    }
}
