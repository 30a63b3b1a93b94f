package dev.counterfoil.portal.desk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.view.Form;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that each of the Desk's buttons stands for. */
final class Actions {
    private Actions() {}

    /** Throws {@link InvalidInput} for a form that cannot be made into one. */
    static List<Call> of(Form form) {
        if (form.text("do").equals("save-policy")) {
            Call save = Call.of("PUT", "/api/gate/policies/%s", required(form, "name"))
                    .sending(policy(form));
            return form.has("assign")
                    ? List.of(save, assign(required(form, "agent"), form.text("name")))
                    : List.of(save);
        }
        return List.of(single(form));
    }

    /** Saving replaces the whole, so a form that was not filled from what is stored may only add. Null for any other. */
    static @Nullable Call mustBeNew(Form form) {
        String path = Map.of(
                        "save-policy",
                        "/api/gate/policies/%s",
                        "connect",
                        "/api/proxy/connections/%s",
                        "save-rule",
                        "/api/proxy/rules/%s")
                .get(form.text("do"));
        return path == null || form.text("opened").equals(required(form, "name"))
                ? null
                : Call.get(path, form.text("name"));
    }

    private static Call single(Form form) {
        BiFunction<String, String, Call> named = (method, path) -> Call.of(method, path, required(form, "name"));
        BiFunction<String, String, Call> byId = (method, path) -> Call.of(method, path, required(form, "id"));
        return switch (form.text("do")) {
            case "enrol" ->
                Call.of("POST", "/api/agents")
                        .sending(form.fields("name", "policy_name").putPOJO("wallets", form.list("wallets")));
            case "pause" -> named.apply("POST", "/api/agents/%s/pause");
            case "resume" -> named.apply("POST", "/api/agents/%s/resume");
            case "assign" -> assign(required(form, "name"), form.text("policy_name"));
            case "add-wallet" -> named.apply("POST", "/api/agents/%s/wallets").sending(form.fields("address"));
            case "issue-key" ->
                Call.of("POST", "/api/tokens")
                        .sending(form.fields("label").put("role", "agent").put("agent", required(form, "name")));
            case "revoke-key" -> byId.apply("DELETE", "/api/tokens/%s");
            case "release" -> byId.apply("DELETE", "/api/gate/holds/%s");
            case "backtest" ->
                Call.of("POST", "/api/gate/policies/draft/backtest")
                        .sending(form.fields("agent", "chain")
                                .putPOJO("from", since(form))
                                .set("policy", policy(form)));
            case "close" -> byId.apply("POST", "/api/score/incidents/%s/close").sending(form.fields("note"));
            case "approve", "refuse" ->
                byId.apply("POST", "/api/pay/approvals/%s")
                        .sending(Map.of("approve", form.text("do").equals("approve")));
            case "give-wallet" -> Call.of("POST", "/api/pay/wallets").sending(form.fields("agent", "approvals"));
            case "plant" ->
                Call.of("POST", "/api/canary")
                        .sending(form.fields("kind", "label", "pause_agent")
                                .put(publicPart(form.text("kind")), form.optional("part")));
            case "test-canary" -> byId.apply("POST", "/api/canary/%s/test");
            case "retire" -> byId.apply("POST", "/api/canary/%s/retire");
            case "set-destination" ->
                named.apply("PUT", "/api/alerts/destinations/%s")
                        .sending(form.fields("format")
                                .put(form.text("to").contains("://") ? "url" : "email", form.text("to")));
            case "test-destination" -> named.apply("POST", "/api/alerts/destinations/%s/test");
            case "remove-destination" -> named.apply("DELETE", "/api/alerts/destinations/%s");
            case "retry" -> byId.apply("POST", "/api/alerts/deliveries/%s/retry");
            case "connect" -> named.apply("PUT", "/api/proxy/connections/%s").sending(connection(form));
            case "disconnect" -> named.apply("DELETE", "/api/proxy/connections/%s");
            case "try-rule" ->
                Call.of("POST", "/api/proxy/rules/draft/test")
                        .sending(form.fields("script").put("recorded", 1000));
            case "save-rule" ->
                named.apply("PUT", "/api/proxy/rules/%s")
                        .sending(form.fields("script")
                                .putPOJO("connections", form.list("connections"))
                                .put("shadow", form.has("shadow"))
                                .put("on_error", form.has("lenient") ? "allow" : "deny"));
            case "remove-rule" -> named.apply("DELETE", "/api/proxy/rules/%s");
            default -> throw new InvalidInput("this form asks for nothing that the Desk does");
        };
    }

    private static Call assign(String agent, String policy) {
        return Call.of("PATCH", "/api/agents/%s", agent).sending(Map.of("policy_name", policy));
    }

    private static @Nullable Instant since(Form form) {
        if (!form.text("days").matches("\\d{0,5}")) {
            throw new InvalidInput("expected a whole number").in("days");
        }
        return form.has("days") ? Instant.now().minus(Duration.ofDays(Long.parseLong(form.text("days")))) : null;
    }

    private static ObjectNode policy(Form form) {
        JsonNode typed = json(form, "constraints", "[]");
        if (!(typed instanceof ArrayNode constraints)) {
            throw new InvalidInput("expected a JSON list, in [ and ]").in("constraints");
        }
        if (form.has("budget")) {
            ObjectNode budget =
                    constraints.addObject().put("type", "payment.budget").put("max_usd", form.text("budget"));
            budget.setAll(form.fields("period"));
        }
        return form.fields("extends").put("shadow", form.has("shadow")).set("constraints", constraints);
    }

    private static ObjectNode connection(Form form) {
        ObjectNode connection = form.fields("prefix").put("pay", form.has("pay"));
        if (json(form, "kept", "{}") instanceof ObjectNode kept) {
            connection.setAll(kept.retain(Drafts.CARRIED));
        }
        Stream.of("agents", "methods", "tools", "admit")
                .filter(form::has)
                .forEach(list -> connection.putPOJO(list, form.list(list)));
        if (form.has("credential") && form.text("header").contains(",")) {
            throw new InvalidInput(
                            "this connection has several secret headers; set them together with `counterfoil proxy connect`")
                    .in("header");
        } else if (form.has("credential")) {
            connection.putObject("headers").put(required(form, "header"), form.text("credential"));
        }
        return connection;
    }

    private static String publicPart(String kind) {
        return switch (kind) {
            case "bait_key", "address" -> "address";
            case "tool" -> "name";
            default -> "sha256";
        };
    }

    private static JsonNode json(Form form, String field, String ifBlank) {
        try {
            return Json.read(
                    Objects.requireNonNullElse(form.optional(field), ifBlank).getBytes(UTF_8), JsonNode.class);
        } catch (InvalidInput invalid) {
            throw invalid.in(field);
        }
    }

    private static String required(Form form, String field) {
        return Json.required(form.optional(field), field);
    }
}
