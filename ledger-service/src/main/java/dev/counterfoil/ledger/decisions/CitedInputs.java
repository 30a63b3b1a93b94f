package dev.counterfoil.ledger.decisions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.decision.Claim;
import dev.counterfoil.core.decision.Vouched;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Times;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Results of the input gate that a claim cites. They are our own records, so the proposer's word is never taken. */
final class CitedInputs {
    private static final Pattern NAME = Pattern.compile("counterfoil\\.inputs(\\..*)?");
    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private CitedInputs() {}

    static Uni<Vouched> added(SqlClient client, Author author, Claim claim, Vouched vouched) {
        Map<String, String> cited = new HashMap<>(claim.inputs());
        cited.keySet().removeIf(name -> !NAME.matcher(name).matches());
        if (cited.isEmpty()) {
            return Uni.createFrom().item(vouched);
        }
        return Sql.of(
                        "select body from ledger.record where id = any($1) and writer = 'gate' and kind = 'gate.inputs' and operator_id = $2")
                .with(
                        cited.values().stream()
                                .filter(ID.asMatchPredicate())
                                .map(UUID::fromString)
                                .toList(),
                        author.operatorId())
                .list(client, row -> Envelope.read(Sql.bytes(row, "body"), JsonNode.class))
                .map(records -> {
                    Set<String> standing = records.stream()
                            .filter(record -> stands(record.content()))
                            .map(record -> record.id().toString())
                            .collect(Collectors.toSet());
                    Map<String, String> inputs = new HashMap<>(vouched.inputs());
                    cited.forEach((name, id) ->
                            inputs.put(name, standing.contains(id) ? id : "lapsed: " + Json.quotable(id)));
                    return new Vouched(vouched.authorities(), inputs, vouched.facts(), vouched.used());
                });
    }

    private static boolean stands(JsonNode result) {
        return result.path("decision").asText().equals("allow")
                && !Instant.now().isAfter(Times.parse(result.path("fresh_until").asText()));
    }
}
