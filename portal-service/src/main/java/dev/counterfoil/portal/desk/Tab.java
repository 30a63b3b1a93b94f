package dev.counterfoil.portal.desk;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.view.Form;
import dev.counterfoil.portal.view.View;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The Desk's pages, and what each reads. */
enum Tab {
    AGENTS,
    AGENT,
    POLICIES,
    DECISIONS,
    WATCH,
    PAYMENTS,
    CANARIES,
    ALERTS,
    PROXY;

    private static final String PAGE = "50";
    private static final String BUDGETS = "20";

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    Uni<View> load(View view, Form form) {
        Function<String, Call> page = path -> Call.get(path).with("limit", PAGE).with("cursor", form.text("cursor"));
        Call policies = Call.get("/api/gate/policies").with("limit", "1000");
        String name = form.text("name");
        return switch (this) {
            case AGENTS ->
                view.ask("agents", page.apply("/api/agents"))
                        .ask("policies", policies)
                        .load();
            case AGENT ->
                view.ask("agent", Call.get("/api/agents/%s", name.isEmpty() ? "-" : name))
                        .ask("budget", Call.get("/api/agents/%s/budget", name).with("chain", form.text("chain")))
                        .ask(
                                "holds",
                                Call.get("/api/gate/holds").with("agent", name).with("limit", PAGE))
                        .ask("tokens", Call.get("/api/tokens").with("limit", "1000"))
                        .ask("policies", policies)
                        .load();
            case POLICIES ->
                view.ask("policies", policies)
                        .load()
                        .invoke(() -> view.with("draft", Drafts.policy(form, edited(view, "policies", form, "edit"))));
            case DECISIONS ->
                view.ask("checks", page.apply("/api/gate/checks"))
                        .ask("agents", Call.get("/api/agents").with("limit", BUDGETS))
                        .load()
                        .chain(Tab::budgets);
            case WATCH ->
                view.ask("score", Call.get("/api/score").with("chain", form.text("chain")))
                        .ask("incidents", page.apply("/api/score/incidents").with("chain", form.text("chain")))
                        .load();
            case PAYMENTS ->
                view.ask("pending", Call.get("/api/pay/payments").with("state", "pending"))
                        .ask("payments", page.apply("/api/pay/payments"))
                        .ask("wallets", Call.get("/api/pay/wallets"))
                        .load();
            case CANARIES ->
                view.ask("canaries", page.apply("/api/canary"))
                        .ask("log", Call.get("/api/canary/log").with("limit", PAGE))
                        .load();
            case ALERTS ->
                view.ask("destinations", Call.get("/api/alerts/destinations"))
                        .ask("deliveries", page.apply("/api/alerts/deliveries"))
                        .load();
            case PROXY ->
                view.ask("connections", Call.get("/api/proxy/connections"))
                        .ask("rules", Call.get("/api/proxy/rules"))
                        .ask("calls", page.apply("/api/proxy/calls"))
                        .load()
                        .invoke(() -> view.with(
                                        "connection",
                                        Drafts.connection(form, edited(view, "connections", form, "connection")))
                                .with("rule", Drafts.rule(form, edited(view, "rules", form, "rule"))));
        };
    }

    private static JsonNode edited(View view, String list, Form form, String parameter) {
        return view.json(list)
                .path("items")
                .valueStream()
                .filter(item -> item.path("name").asText().equals(form.text(parameter)))
                .findFirst()
                .orElse(Json.MAPPER.missingNode());
    }

    private static Uni<View> budgets(View view) {
        List<String> names = view.json("agents")
                .path("items")
                .valueStream()
                .map(agent -> agent.path("name").asText())
                .toList();
        names.forEach(name -> view.ask("budget of " + name, Call.get("/api/agents/%s/budget", name)));
        return view.load()
                .invoke(() -> view.with(
                        "budgets",
                        Json.MAPPER
                                .createArrayNode()
                                .addAll(names.stream()
                                        .map(name -> view.json("budget of " + name))
                                        .filter(budget ->
                                                !budget.path("budgets").isEmpty())
                                        .toList())));
    }
}
