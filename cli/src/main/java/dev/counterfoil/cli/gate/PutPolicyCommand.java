package dev.counterfoil.cli.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.ClientOptions;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        sortOptions = false,
        description = "Store a new version of a policy. Its constraints are FILE's and the flags'; "
                + "given neither, it keeps the ones it has. Without FILE it keeps its parent and shadow.")
final class PutPolicyCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "NAME")
    String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "A policy in JSON, or - for stdin.")
    @Nullable
    String file;

    @Option(names = "--budget", paramLabel = "USD", description = "Most that may be spent.")
    @Nullable
    String budget;

    @Option(
            names = "--period",
            paramLabel = "DURATION",
            description = "The budget's rolling window, such as P1D or PT6H (default: since enrolment).")
    @Nullable
    String period;

    @Option(names = "--per", paramLabel = "WHOM", description = "Whose budget: agent (default), payee or operator.")
    @Nullable
    String per;

    @Option(names = "--max-payment", paramLabel = "USD", description = "Most for one payment.")
    @Nullable
    String maxPayment;

    @Option(names = "--max-new-payee", paramLabel = "USD", description = "Most for a payee never paid before.")
    @Nullable
    String maxNewPayee;

    @Option(names = "--extends", paramLabel = "NAME", description = "Policy it adds to (at first: recommended).")
    @Nullable
    String parent;

    @Option(names = "--shadow", negatable = true, description = "Record what it would say, and block nothing.")
    @Nullable
    Boolean shadow;

    @Option(names = "--agent", paramLabel = "NAME", description = "Make it this agent's policy; repeatable.")
    List<String> agents = new ArrayList<>();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public void run() {
        Api api = client.operator();
        ObjectNode policy = document(api);
        // Looked up first, so that a mistyped name changes nothing.
        agents.forEach(agent -> api.get(AgentCommand.path(agent)));
        JsonNode stored = api.send("PUT", PolicyCommand.path(name), policy);
        client.print(stored, PolicyCommand::describe);
        for (String agent : agents) {
            api.send("PATCH", AgentCommand.path(agent), Api.object().put("policy_name", name));
            Terminal.note(agent + " is now checked under " + name + ".");
        }
    }

    ObjectNode document(Api api) {
        List<ObjectNode> constraints = constraints();
        ObjectNode policy;
        if (file != null) {
            policy = read(file);
        } else if (!constraints.isEmpty()) {
            // A new limit must not loosen what the policy extends, or end its time in shadow.
            policy = api.find(PolicyCommand.path(name))
                    .map(stored -> Json.read(stored, ObjectNode.class).retain("extends", "shadow"))
                    .orElseGet(Api::object);
        } else if (shadow != null || parent != null || !agents.isEmpty()) {
            policy = Json.read(api.get(PolicyCommand.path(name)), ObjectNode.class)
                    .retain("constraints", "extends", "shadow");
        } else {
            throw new InvalidInput("give a FILE, - for stdin, or a flag such as --budget 50 --period P1D");
        }
        if (!constraints.isEmpty()) {
            if (policy.hasNonNull("constraints") && !policy.path("constraints").isArray()) {
                throw new InvalidInput("expected a list").in("constraints");
            }
            policy.withArrayProperty("constraints").addAll(constraints);
        }
        if (parent != null) {
            policy.put("extends", parent);
        }
        if (shadow != null) {
            policy.put("shadow", shadow);
        }
        return policy;
    }

    private List<ObjectNode> constraints() {
        var constraints = new ArrayList<ObjectNode>();
        if (budget != null) {
            ObjectNode constraint = limit("payment.budget", budget);
            if (period != null) {
                constraint.put("period", period);
            }
            if (per != null) {
                constraint.put("per", per);
            }
            constraints.add(constraint);
        } else if (period != null || per != null) {
            throw new InvalidInput("--period and --per describe a budget; give --budget USD too");
        }
        if (maxPayment != null) {
            constraints.add(limit("payment.amount_range", maxPayment));
        }
        if (maxNewPayee != null) {
            constraints.add(limit("counterfoil.new_payee", maxNewPayee));
        }
        return constraints;
    }

    private static ObjectNode limit(String type, String usd) {
        return Api.object().put("type", type).put("max_usd", usd);
    }

    private static ObjectNode read(String file) {
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            return Json.read(in.readAllBytes(), ObjectNode.class);
        } catch (IOException e) {
            throw new InvalidInput("cannot read " + e.getMessage());
        } catch (InvalidInput e) {
            throw e.in(file.equals("-") ? "stdin" : file);
        }
    }
}
