package dev.counterfoil.canary.alerts;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.alert.WebhookSecret;
import dev.counterfoil.core.uri.WebUrl;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A destination as it is shown. A webhook's path may be its password, so only its origin is.
 *
 * @param secret for checking signatures; shown only when it is made
 * @param pending deliveries that are still being tried
 * @param failed deliveries that were given up
 * @param lastError of the newest delivery that has not arrived
 */
@RegisterForReflection
public record Destination(
        String name,
        @Nullable String email,
        @Nullable String origin,
        Wanted.@Nullable Format format,
        @Nullable List<String> events,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String secret,
        long pending,
        long failed,
        @Nullable String lastError) {
    static final String ALL = """
            select d.*, open.* from alert.destination d cross join lateral (
                select count(due_at) pending, count(*) - count(due_at) failed,
                       (array_agg(last_error order by id desc) filter (where last_error is not null))[1] last_error
                from alert.delivery where destination_id = d.id and delivered_at is null) open
            where operator_id = $1 and name = coalesce($2, name) order by name""";

    /** Its secret is shown if it is the one that was just made. */
    static Destination of(Row row, @Nullable WebhookSecret made) {
        Optional<WebUrl> url = Optional.ofNullable(row.getString("url")).flatMap(WebUrl::parse);
        String[] events = row.getArrayOfStrings("events");
        return new Destination(
                row.getString("name"),
                row.getString("email"),
                url.map(WebUrl::origin).orElse(null),
                url.map(any -> row.getBoolean("slack") ? Wanted.Format.SLACK : Wanted.Format.STANDARD)
                        .orElse(null),
                events == null ? null : List.of(events),
                made != null && made.text().equals(row.getString("secret")) ? made.text() : null,
                row.getLong("pending"),
                row.getLong("failed"),
                row.getString("last_error"));
    }
}
