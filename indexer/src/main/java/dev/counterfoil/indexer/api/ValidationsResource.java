package dev.counterfoil.indexer.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The validation registry's requests and their answers. Every caller gets the same answer. */
@Path("/api/index/validations")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class ValidationsResource {
    /** The fence shows only the start of a string, so no more than that is read. */
    private static final String REQUESTS = """
            select r.block, r.log_index, r.tx_hash, r.validator, r.request_hash, substr(r.uri, 1, 1024) uri,
                (select count(*) from chain.validation_response
                 where chain_id = $1 and request_hash = r.request_hash) answers, newest.*
            from chain.validation_request r left join lateral (%s order by block desc, log_index desc limit 1) newest on true
            where chain_id = $1 and token_id = $2 and (r.block, r.log_index) > ($3, $4)
            order by r.block, r.log_index limit $5""".formatted(ValidationsResource.ANSWERS_TO.formatted("r.request_hash"));

    private static final String ANSWERS_TO = """
            select block answer_block, log_index answer_log_index, tx_hash answer_tx_hash, response, hash,
                substr(tag, 1, 1024) tag, substr(uri, 1, 1024) answer_uri
            from chain.validation_response where chain_id = $1 and request_hash = %s""";

    private static final String ANSWERS =
            ANSWERS_TO.formatted("$2") + " and (block, log_index) > ($3, $4) order by block, log_index limit $5";

    private final Lookup lookup;
    private final Pool pool;

    /**
     * A request.
     *
     * @param answer the newest; null if the validator has given none, which the contract's own views report as 0
     */
    @RegisterForReflection
    public record ValidationRequest(
            Bytes32 requestHash,
            Address validator,
            @Nullable Untrusted uri,
            long block,
            int logIndex,
            Bytes32 txHash,
            long answers,
            @Nullable ValidationAnswer answer) {}

    @RegisterForReflection
    public record ValidationAnswer(
            int response,
            @Nullable Untrusted tag,
            @Nullable Untrusted uri,
            Bytes32 hash,
            long block,
            int logIndex,
            Bytes32 txHash) {}

    ValidationsResource(Lookup lookup, Pool pool) {
        this.lookup = lookup;
        this.pool = pool;
    }

    @GET
    @Operation(summary = "An agent's validation requests, oldest first, each with its newest answer")
    public Uni<Page<ValidationRequest>> list(
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        long chainId = lookup.chain(chain).id();
        int size = Page.limit(limit);
        return lookup.agent(Caller.ANONYMOUS, chainId, Params.required("agent", agent, text -> text))
                .chain(found -> after(cursor, Sql.of(REQUESTS).with(chainId, ((Agent.Registered) found).tokenId()))
                        .with(size + 1)
                        .list(pool, ValidationsResource::request))
                .map(rows -> Page.of(rows, size, row -> Counterparty.position(row.block(), row.logIndex())));
    }

    @GET
    @Path("{request_hash}/answers")
    @Operation(summary = "Every answer to one validation request, oldest first")
    public Uni<Page<ValidationAnswer>> answers(
            @RestPath("request_hash") String requestHash,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        Sql query = Sql.of(ANSWERS)
                .with(lookup.chain(chain).id(), Params.required("request_hash", requestHash, Bytes32::parse));
        return after(cursor, query)
                .with(size + 1)
                .list(pool, ValidationsResource::answer)
                .map(rows -> Page.of(rows, size, row -> Counterparty.position(row.block(), row.logIndex())));
    }

    private static Sql after(@Nullable String cursor, Sql query) {
        long position = Objects.requireNonNullElse(Params.optional("cursor", cursor, Long::valueOf), -1L);
        long block = Binding.blockOf(position);
        return query.with(block, (int) (position - Counterparty.position(block, 0)));
    }

    private static ValidationRequest request(Row row) {
        return new ValidationRequest(
                Sql.word(row, "request_hash"),
                Sql.address(row, "validator"),
                fenced(row, "uri", "erc8004.validation.request_uri"),
                row.getLong("block"),
                row.getInteger("log_index"),
                Sql.word(row, "tx_hash"),
                row.getLong("answers"),
                row.getLong("answer_block") == null ? null : answer(row));
    }

    private static ValidationAnswer answer(Row row) {
        return new ValidationAnswer(
                row.getInteger("response"),
                fenced(row, "tag", "erc8004.validation.tag"),
                fenced(row, "answer_uri", "erc8004.validation.response_uri"),
                Sql.word(row, "hash"),
                row.getLong("answer_block"),
                row.getInteger("answer_log_index"),
                Sql.word(row, "answer_tx_hash"));
    }

    private static @Nullable Untrusted fenced(Row row, String column, String source) {
        byte[] bytes = Sql.bytes(row, column);
        return bytes.length == 0 ? null : new Untrusted(source, new String(bytes, UTF_8));
    }
}
