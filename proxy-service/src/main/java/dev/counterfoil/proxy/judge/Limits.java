package dev.counterfoil.proxy.judge;

import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.rules.Finding;
import dev.counterfoil.proxy.rules.Sandboxes;
import dev.counterfoil.proxy.rules.Trial;
import dev.counterfoil.proxy.setup.Connection;
import dev.counterfoil.proxy.wire.Addresses;
import dev.counterfoil.proxy.wire.Headers;
import io.vertx.core.Future;
import jakarta.inject.Singleton;

/** Everything that can deny a call, in order: a pause, the declared limits, the rules, an admission and the address. */
@Singleton
public class Limits {
    private final Sandboxes sandboxes;
    private final Admissions admissions;
    private final Addresses addresses;

    Limits(Sandboxes sandboxes, Admissions admissions, Addresses addresses) {
        this.sandboxes = sandboxes;
        this.admissions = admissions;
        this.addresses = addresses;
    }

    Future<Void> apply(Passage passage) {
        Connection connection = declared(passage);
        return rules(passage, connection)
                .compose(allowed -> admission(passage, connection))
                .compose(admitted ->
                        passage.when(addresses.of(passage.target().origin(), connection.needsListedAddress())))
                .onSuccess(server -> passage.server = server)
                .mapEmpty();
    }

    /** Whether the agent could call the tool with some arguments. */
    public Future<Boolean> mayCall(Passage listing, String tool) {
        Connection connection = listing.connection();
        if (!connection.terms.allowsTool(connection.name, tool)) {
            return Future.succeededFuture(false);
        }
        RuleContext context = listing.ruleContext();
        var trial = new Trial(listing.agent().operator(), listing.agent().id(), true, 0)
                .asking(
                        connection.rules,
                        context.calling(tool, context.arguments()),
                        listing.target().readings());
        return listing.when(sandboxes.run(trial)).map(findings -> Finding.denial(findings) == null);
    }

    private static Connection declared(Passage passage) {
        Connection connection = passage.connection;
        if (passage.agent().paused()) {
            throw Code.DENIED.because("the operator has paused this agent");
        } else if (connection == null) {
            throw Code.NO_CONNECTION.because("this agent has no connection whose prefix covers this URL at "
                    + passage.target().origin().origin());
        } else if (connection.headers == null) {
            throw Code.UNAVAILABLE.because("the credential of connection " + connection.name
                    + " was stored under another key; its operator must set it again");
        }
        Reading.requireOneReading(passage, connection, connection.headers);
        String tool = passage.message == null ? null : passage.message.tool();
        if (!connection.terms.allowsMethod(passage.method())) {
            throw Code.DENIED.because("connection " + connection.name + " does not allow this method");
        } else if (tool != null && !connection.terms.allowsTool(connection.name, tool)) {
            throw Code.DENIED.because("connection " + connection.name + " does not allow this tool");
        }
        return connection;
    }

    private Future<Void> rules(Passage passage, Connection connection) {
        if (connection.rules.isEmpty()) {
            return Future.succeededFuture();
        }
        var trial = new Trial(
                        passage.agent().operator(),
                        passage.agent().id(),
                        false,
                        passage.message == null ? 0 : passage.body.bytes().length())
                .asking(
                        connection.rules,
                        passage.ruleContext(),
                        passage.target().readings());
        return passage.when(sandboxes.run(trial)).compose(findings -> {
            passage.findings = findings;
            Finding denial = Finding.denial(findings);
            if (denial == null) {
                return Future.succeededFuture();
            }
            // What a rule threw is for its operator, in the record.
            String reason =
                    denial.result() == Finding.Result.ERROR ? "the rule failed" : String.valueOf(denial.reason());
            return Future.failedFuture(Code.DENIED
                    .because("rule " + denial.rule() + ": " + reason)
                    .with("rule", denial.rule())
                    .with("reason", reason));
        });
    }

    private Future<Void> admission(Passage passage, Connection connection) {
        String tool = passage.message == null ? null : passage.message.tool();
        String target = tool == null ? null : connection.terms.admissionTarget(connection.name, tool);
        if (target == null) {
            return Future.succeededFuture();
        }
        return passage.when(admissions.covering(
                        passage.agent(), passage.ruleContext(), target, passage.request.getHeader(Headers.DECISION)))
                .onSuccess(hash -> passage.admitted = hash)
                .mapEmpty();
    }
}
