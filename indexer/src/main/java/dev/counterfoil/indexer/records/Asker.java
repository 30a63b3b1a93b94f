package dev.counterfoil.indexer.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.counterfoil.core.record.Endpoint;
import dev.counterfoil.core.record.McpRequest;
import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.Observation.Handshake;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.record.Reply;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.outbound.Answer;
import dev.counterfoil.outbound.Documents;
import dev.counterfoil.outbound.Failure;
import dev.counterfoil.outbound.Outbound;
import dev.counterfoil.outbound.Request;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Asks for one document or greets one endpoint. It sends a GET or an MCP greeting, and never a payment. */
@Singleton
class Asker {
    /** How a server says that it takes no such POST, though something may well be there. */
    private static final Set<Integer> NOT_FOR_POST = Set.of(400, 404, 405, 406, 415);

    private final Documents documents;
    private final Outbound outbound;

    Asker(Documents documents, Outbound outbound) {
        this.documents = documents;
        this.outbound = outbound;
    }

    Uni<Seen> ask(Target target) {
        if (target.kind().equals(Target.DOCUMENT)) {
            return documents
                    .fetch(target.document())
                    .map(fetched -> Seen.of(fetched, Observation.of(ProbeState.ANSWERED, "the document was served")));
        }
        WebUrl url = WebUrl.parse(target.uri()).orElseThrow();
        return switch (Endpoint.Kind.valueOf(target.kind().toUpperCase(Locale.ROOT))) {
            case WEB -> web(url);
            case A2A -> a2a(url);
            case MCP -> mcp(url, McpRequest.INITIALIZE);
        };
    }

    private Uni<Seen> web(WebUrl url) {
        return send(get(url), answer -> done(Seen.reply(answer).observation()));
    }

    /** The ERC's example lists the card itself. Others list the agent, whose card is then at the well-known place. */
    private Uni<Seen> a2a(WebUrl url) {
        return send(get(url), answer -> {
            Reply reply = Seen.reply(answer);
            Observation first = reply.observation();
            if (reply.isAgentCard()) {
                return completed(Handshake.A2A, "an A2A agent card");
            } else if (Endpoint.isAgentCard(url) || !(answer.ok() || NOT_FOR_POST.contains(answer.status()))) {
                return done(first);
            }
            WebUrl card = url.resolve("/.well-known/agent-card.json").orElseThrow();
            return send(
                    get(card),
                    second -> Seen.reply(second).isAgentCardOf(url)
                            ? completed(Handshake.A2A, "an A2A agent card at its host's well-known place")
                            : done(first));
        });
    }

    private Uni<Seen> mcp(WebUrl url, McpRequest greeting) {
        Request post = Request.post(url, "application/json", greeting.body()).until(McpRequest::isAnswered);
        for (var header : greeting.headers().entrySet()) {
            post = post.header(header.getKey(), header.getValue());
        }
        return send(post, answer -> {
            Reply reply = Seen.reply(answer);
            boolean declined = NOT_FOR_POST.contains(answer.status());
            if (reply.completesMcp()) {
                return completed(Handshake.MCP, "an MCP server's greeting");
            } else if (greeting.equals(McpRequest.INITIALIZE) && (answer.ok() || declined) && reply.isJsonRpcError()) {
                return mcp(url, McpRequest.DISCOVER);
            }
            return declined ? web(url) : done(reply.observation());
        });
    }

    /** Only JSON can be a card or a challenge, so a page, a download or a stream is left at its first bytes. */
    private static Request get(WebUrl url) {
        return Request.get(url).until(body -> {
            String start = new String(body, 0, Math.min(body.length, 64), ISO_8859_1).strip();
            return !start.isEmpty() && start.indexOf('{') != 0;
        });
    }

    /** A body is parsed off the event loop. */
    private Uni<Seen> send(Request request, Function<Answer, Uni<Seen>> judge) {
        return outbound.send(request.within(Endpoint.DEADLINE))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .chain(outcome -> outcome instanceof Answer answer
                        ? judge.apply(answer)
                        : Uni.createFrom().item(Seen.of((Failure) outcome)));
    }

    private static Uni<Seen> completed(Handshake handshake, String reason) {
        return done(new Observation(ProbeState.ANSWERED, reason, handshake));
    }

    private static Uni<Seen> done(Observation observation) {
        return Uni.createFrom().item(Seen.of(observation));
    }
}
