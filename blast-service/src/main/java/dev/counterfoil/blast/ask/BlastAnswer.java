package dev.counterfoil.blast.ask;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.blast.Radius;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The blast radius of an agent or a wallet.
 *
 * @param id null if the wallets were not measured for this answer
 * @param ageSeconds of the oldest measurement in it
 * @param stale why the latest recorded measurements stand in for new ones; otherwise null
 * @param wallets each a {@link Radius} as it was recorded, with its record's {@code id}
 */
@RegisterForReflection
public record BlastAnswer(
        @Nullable UUID id,
        long chainId,
        long ageSeconds,
        @Nullable String stale,

        @Schema(type = SchemaType.ARRAY, implementation = Radius.class)
        List<ObjectNode> wallets,

        List<String> neverSeen) {}
