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
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Results of the input gate that a claim cites. They are our own records, so the proposer's word is never taken. */
final class CitedInputs {
    private static final Pattern NAME = Pattern.compile("counterfoil\\.inputs(\\..*)?");
    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    /** One of the author's own results, with the rules that the author is bound to now, if any, and their version. */
    private record Cited(
            Envelope<JsonNode> record,
            @Nullable String binding,
            @Nullable Integer version) {
        boolean stands() {
            JsonNode result = record.content();
            return result.path("decision").asText().equals("allow")
                    && !Instant.now()
                            .isAfter(Times.parse(result.path("fresh_until").asText()))
                    && (binding == null || isBinding(result.path("rules")));
        }

        private boolean isBinding(JsonNode rules) {
            return rules.path("name").asText().equals(binding)
                    && Objects.equals(version, rules.path("version").asInt());
        }
    }

    private CitedInputs() {}

    static Uni<Vouched> added(SqlClient client, Author author, Claim claim, Vouched vouched) {
        Map<String, String> cited = new HashMap<>(claim.inputs());
        cited.keySet().removeIf(name -> !NAME.matcher(name).matches());
        if (cited.isEmpty()) {
            return Uni.createFrom().item(vouched);
        }
        return Sql.of("""
                        select record.body, binding.name,
                               (select max(version) from gate.input_rules
                                where operator_id = $2 and name = binding.name) as version
                        from ledger.record record left join gate.input_binding binding on binding.agent_id = $3
                        where record.id = any($1) and record.writer = 'gate' and record.kind = 'gate.inputs'
                          and record.operator_id = $2 and record.subject = $4""")
                .with(
                        cited.values().stream()
                                .filter(ID.asMatchPredicate())
                                .map(UUID::fromString)
                                .toList(),
                        author.operatorId(),
                        author.agentId(),
                        // The gate files an operator's own results under no subject.
                        author.name() == null ? "" : Long.toString(author.agentId()))
                .list(
                        client,
                        row -> new Cited(
                                Envelope.read(Sql.bytes(row, "body"), JsonNode.class),
                                row.getString("name"),
                                row.getInteger("version")))
                .map(records -> {
                    Set<String> standing = records.stream()
                            .filter(Cited::stands)
                            .map(each -> each.record().id().toString())
                            .collect(Collectors.toSet());
                    Map<String, String> inputs = new HashMap<>(vouched.inputs());
                    cited.forEach((name, id) ->
                            inputs.put(name, standing.contains(id) ? id : "lapsed: " + Json.quotable(id)));
                    return new Vouched(vouched.authorities(), inputs, vouched.facts(), vouched.used());
                });
    }
}
