package dev.counterfoil.gate.budget;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.policy.Budget;
import dev.counterfoil.core.policy.Periods;
import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.policy.Window;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.agents.ChainChoice;
import dev.counterfoil.gate.agents.OwnAgents;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.gate.policy.Policies;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Params;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Where an agent stands against the budgets of its own policy. */
@Path("/api/agents/{name}/budget")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Agents")
public class BudgetResource {
    private static final Window SINCE_ENROLMENT = new Window(Window.Per.AGENT, null);

    private final Pool pool;
    private final OwnAgents agents;
    private final ChainChoice chains;
    private final Policies policies;
    private final Budgets budgets;

    /**
     * The three amounts are those of the budget with the least left, and null if any could not be measured. With no
     * budget they are the agent's since enrolment, and nothing is {@code left}.
     */
    public record Standing(
            String agent,
            Compiled.Applied policy,
            @Nullable Usd spentUsd,
            @Nullable Usd heldUsd,
            @Nullable Usd leftUsd,
            List<Line> budgets) {}

    /** One budget. A null period means since enrolment. */
    public record Line(
            Window.Per per,
            @Nullable String period,
            @Nullable Usd maxUsd,
            @Nullable Usd spentUsd,
            @Nullable Usd heldUsd,
            @Nullable Usd leftUsd,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String notMeasured) {
        static Line of(Window window, @Nullable Usd cap, Usage usage) {
            String period = window.period() == null ? null : Periods.format(window.period());
            return usage instanceof Usage.Known known
                    ? new Line(
                            window.per(),
                            period,
                            cap,
                            known.spent(),
                            known.held(),
                            cap == null ? null : cap.less(known.total()),
                            null)
                    : new Line(window.per(), period, cap, null, null, null, ((Usage.Unknown) usage).why());
        }
    }

    BudgetResource(Pool pool, OwnAgents agents, ChainChoice chains, Policies policies, Budgets budgets) {
        this.pool = pool;
        this.agents = agents;
        this.chains = chains;
        this.policies = policies;
        this.budgets = budgets;
    }

    @GET
    @Operation(
            summary =
                    "Spent, held and left under each budget; one per payee needs `payee` (operator, auditor, or its own key)")
    public Uni<Standing> show(
            @Context RoutingContext http,
            @RestPath String name,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String payee,
            @RestQuery @Nullable String connection) {
        Account account = Params.optional("payee", payee, Account::parse);
        String over = Objects.requireNonNullElse(
                Params.optional("connection", connection, text -> Names.parse("name", text)), "");
        ChainProfile on = chains.network(chain, account).profile();
        return agents.named(Caller.of(http), name).chain(agent -> {
            var spender = new Spender(
                    agent.operatorId(),
                    agent.id(),
                    on.id(),
                    on.testnet(),
                    account == null ? Address.ZERO : account.address(),
                    over);
            return policies.named(agent.operatorId(), Policies.nameFor(agent))
                    .chain(policy -> standing(agent, policy, spender, account != null));
        });
    }

    private Uni<Standing> standing(Agent.Enrolled agent, Compiled policy, Spender spender, boolean payeeNamed) {
        List<Budget> caps = policy.policy().budgets();
        List<Budgets.Need> needs = new ArrayList<>(List.of(new Budgets.Need(spender, SINCE_ENROLMENT)));
        caps.forEach(cap -> needs.add(new Budgets.Need(spender, cap.window())));
        return Sql.transaction(pool, transaction -> budgets.open(transaction, List.of(agent.operatorId()), needs))
                .map(books -> {
                    List<Line> lines = caps.stream()
                            .map(cap -> Line.of(
                                    cap.window(),
                                    cap.cap(),
                                    cap.window().per() == Window.Per.PAYEE && !payeeNamed
                                            ? new Usage.Unknown("this budget is per payee; name one with ?payee=")
                                            : books.usage(spender, cap.window())))
                            .toList();
                    Line tightest = lines.stream()
                            .filter(line -> payeeNamed || line.per() != Window.Per.PAYEE)
                            .min(Comparator.comparingLong(line ->
                                    line.leftUsd() == null ? -1 : line.leftUsd().micros()))
                            .orElse(Line.of(SINCE_ENROLMENT, null, books.usage(spender, SINCE_ENROLMENT)));
                    return new Standing(
                            agent.name(),
                            policy.applied(),
                            tightest.spentUsd(),
                            tightest.heldUsd(),
                            tightest.leftUsd(),
                            lines);
                });
    }
}
