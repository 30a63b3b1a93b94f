package dev.counterfoil.proxy.setup;

import static dev.counterfoil.proxy.setup.Settings.Kind.RULE;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.calls.Call;
import dev.counterfoil.proxy.calls.CallLog;
import dev.counterfoil.proxy.calls.CallReader;
import dev.counterfoil.proxy.rules.Finding;
import dev.counterfoil.proxy.rules.Rule;
import dev.counterfoil.proxy.rules.Sandboxes;
import dev.counterfoil.proxy.rules.Trial;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's JavaScript rules. */
@Path("/api/proxy/rules")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Proxy")
public class RulesResource {
    private static final int MOST_RECORDED = 1000;

    private final Settings settings;
    private final Sandboxes sandboxes;
    private final CallReader calls;

    /** What to try, and on what. A body with none of these fields is itself the context. */
    @RegisterForReflection
    public record Test(
            @Schema(description = "In place of the stored rule, which then need not exist") @Nullable
            String script,

            @JsonAlias("ctx") @Nullable RuleContext context,

            @Schema(description = "In place of a context: so many of the newest recorded calls") @Nullable
            Integer recorded) {
        public Test {
            if ((context == null) == (recorded == null)
                    || (recorded != null && (recorded < 1 || recorded > MOST_RECORDED))) {
                throw new InvalidInput("give either context, or recorded from 1 to " + MOST_RECORDED);
            }
        }
    }

    /**
     * What a rule would do to a call if it were live.
     *
     * @param action {@code depends} if a recorded call's arguments or query would decide, since those are not kept
     */
    @RegisterForReflection
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Tried(
            Finding.Result action,
            @Nullable String reason,
            boolean error,
            @Nullable UUID call) {}

    /** The calls are those that it would not plainly allow. */
    @RegisterForReflection
    public record Replayed(int tried, long allowed, long denied, long depends, List<Tried> calls) {}

    RulesResource(Settings settings, Sandboxes sandboxes, CallReader calls) {
        this.settings = settings;
        this.sandboxes = sandboxes;
        this.calls = calls;
    }

    @PUT
    @Path("/{name}")
    @Operation(summary = "Store a new version of a rule; a new rule runs after the others (operator)")
    public Uni<JsonNode> put(@Context RoutingContext http, @RestPath String name, Rule.Source source) {
        Caller caller = Caller.of(http);
        var trial = new Trial(caller.operatorAs(Role.OPERATOR), 0, false, 0)
                .loading(new Rule(name, 0, Json.required(source, "body")));
        return run(trial)
                .chain(loaded -> loaded.result() == Finding.Result.ERROR
                        ? Uni.createFrom()
                                .failure(Code.INVALID_RULE.because(
                                        "script: it cannot be loaded as JavaScript: " + loaded.reason()))
                        : settings.write(caller, RULE, name, present -> new Settings.Draft(source, null)));
    }

    @GET
    @Operation(summary = "List your rules in the order in which they run (operator, auditor)")
    public Uni<Page<JsonNode>> list(@Context RoutingContext http) {
        return settings.list(Caller.of(http), RULE);
    }

    @GET
    @Path("/{name}")
    @Operation(summary = "Show a rule (operator, auditor)")
    public Uni<JsonNode> show(@Context RoutingContext http, @RestPath String name) {
        return settings.find(Caller.of(http), RULE, name).map(Settings.Stored::view);
    }

    @GET
    @Path("/{name}/versions")
    @Operation(summary = "Every version of a rule, newest first (operator, auditor)")
    public Uni<Page<JsonNode>> versions(
            @Context RoutingContext http, @RestPath String name, @RestQuery @Nullable String cursor) {
        return settings.versions(Caller.of(http), RULE, name, cursor);
    }

    @DELETE
    @Path("/{name}")
    @Operation(summary = "Remove a rule (operator)")
    public Uni<JsonNode> remove(@Context RoutingContext http, @RestPath String name) {
        return settings.remove(Caller.of(http), RULE, name);
    }

    @POST
    @Path("/{name}/test")
    @Operation(summary = "Try a rule on a context or on recorded calls; nothing is stored or forwarded (operator)")
    @RequestBody(
            content = @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = Test.class)))
    public Uni<Object> test(@Context RoutingContext http, @RestPath String name, byte[] body) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        JsonNode given = Json.read(body, JsonNode.class);
        Test test = Stream.of("script", "context", "ctx", "recorded").anyMatch(given::has)
                ? Json.read(given, Test.class)
                : new Test(null, Json.read(given, RuleContext.class), null);
        Uni<Rule.Source> source = test.script == null
                ? settings.find(Caller.of(http), RULE, name)
                        .map(stored -> Json.read(stored.document(), Rule.Source.class))
                : Uni.createFrom().item(new Rule.Source(test.script, null, Rule.OnError.DENY, false));
        return source.map(found -> new Rule(Names.parse("name", name), 0, found))
                .chain(rule -> test.context == null
                        ? replay(operator, rule, Objects.requireNonNull(test.recorded))
                                .map(Object.class::cast)
                        : tried(new Trial(operator, 0, false, body.length), rule, test.context, null)
                                .map(Object.class::cast));
    }

    private Uni<Replayed> replay(long operator, Rule rule, int most) {
        return calls.newest(operator, null, CallLog.before(null), most)
                .onItem()
                .<Envelope<Call>>disjoint()
                .filter(call -> call.content().path() != null
                        && call.content().connection() != null
                        && rule.appliesTo(call.content().connection()))
                .onItem()
                .transformToUni(call -> tried(
                        new Trial(operator, 0, true, 0), rule, call.content().context(), call.id()))
                .merge(MOST_RECORDED)
                .collect()
                .asList()
                .map(all -> new Replayed(
                        all.size(),
                        count(all, Finding.Result.ALLOW),
                        count(all, Finding.Result.DENY),
                        count(all, Finding.Result.DEPENDS),
                        all.stream()
                                .filter(each -> each.error || each.action != Finding.Result.ALLOW)
                                .toList()));
    }

    private Uni<Tried> tried(Trial trial, Rule rule, RuleContext context, @Nullable UUID call) {
        return run(trial.asking(List.of(rule), context, List.of(context.path())))
                .map(finding -> {
                    boolean error = finding.result() == Finding.Result.ERROR;
                    Finding.Result onError =
                            finding.allowedOnError() == null ? Finding.Result.DENY : Finding.Result.ALLOW;
                    return new Tried(error ? onError : finding.result(), finding.reason(), error, call);
                });
    }

    private Uni<Finding> run(Trial trial) {
        return Uni.createFrom().completionStage(() -> sandboxes.run(trial)).map(findings -> findings.get(0));
    }

    private static long count(List<Tried> all, Finding.Result action) {
        return all.stream().filter(each -> each.action == action).count();
    }
}
