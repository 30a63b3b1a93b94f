package dev.counterfoil.proxy.judge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.decision.AdmissionReceipt;
import dev.counterfoil.core.decision.Claim;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Effect;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the admitted decision that lets an agent call a tool which needs one. */
@Singleton
class Admissions {
    private static final String UNUSED = """
            select body from proxy.admission
            where operator_id = $1 and agent_id = $2 and entry_hash = coalesce($3, entry_hash)
              and record_id > ledger.first_id(now() - interval '1 day')
            order by record_id desc limit 100""";

    private final Pool pool;

    Admissions(Pool pool) {
        this.pool = pool;
    }

    /** The hash of the newest that fits, or of the one that the agent names. Fails with a denial if there is none. */
    Uni<String> covering(Agents.Agent agent, RuleContext call, String targetArgument, @Nullable String named) {
        return Sql.of(UNUSED)
                .with(agent.operator(), agent.id(), named)
                .list(pool, row -> new Jws(Envelope.read(Sql.bytes(row, "body"), JsonNode.class)
                                .content()
                                .path("receipt")
                                .asText())
                        .unchecked(AdmissionReceipt.class))
                .map(receipts -> receipts.stream()
                        .filter(receipt ->
                                isLive(receipt) && fits(receipt.proposal().action(), call, targetArgument))
                        .map(receipt -> receipt.entry().hash())
                        .findFirst()
                        .orElseThrow(() ->
                                Code.DENIED.because("this tool needs an unused, admitted decision whose operation is "
                                        + call.toolName() + ", whose target is "
                                        + (targetArgument.isEmpty()
                                                ? call.connectionName()
                                                : "its argument " + targetArgument)
                                        + ", and which covers its amount and currency")));
    }

    private static boolean isLive(AdmissionReceipt receipt) {
        Claim claim = Decision.of(receipt.entry().fields()).claim();
        return claim != null && claim.expiry().isAfter(Instant.now());
    }

    private static boolean fits(Effect action, RuleContext call, String targetArgument) {
        JsonNode arguments = call.arguments();
        String target = targetArgument.isEmpty()
                ? call.connectionName()
                : arguments.path(targetArgument).asText();
        boolean plainlySpelt = arguments.propertyStream().map(Map.Entry::getKey).allMatch(key -> Stream.of(
                        "amount", "currency")
                .allMatch(name -> key.equals(name) || !key.equalsIgnoreCase(name)));
        return plainlySpelt
                && action.operation().equals(call.toolName())
                && action.target().equals(target)
                && covers(action.amount(), arguments.path("amount"))
                && (!arguments.has("currency")
                        || arguments.path("currency").asText().equalsIgnoreCase(action.currency()));
    }

    /** An amount that is left out may mean all, so one that was admitted must be stated. */
    private static boolean covers(@Nullable String admitted, JsonNode asked) {
        if (admitted == null || asked.isMissingNode()) {
            return admitted == null && asked.isMissingNode();
        }
        return asked.asText().matches("\\d{1,40}(\\.\\d{1,40})?")
                && new BigDecimal(asked.asText()).compareTo(new BigDecimal(admitted)) <= 0;
    }
}
