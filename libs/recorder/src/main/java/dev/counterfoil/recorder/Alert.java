package dev.counterfoil.recorder;

import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.platform.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of the outbox: something that a person should be told.
 *
 * @param kind such as {@code incident}
 * @param event names what happened among its kind; a second alert of the same event is dropped
 * @param operator whose it is to hear, or null if it is about a public agent
 * @param subject the agent's key, or the canary's
 * @param record the record that it tells of
 * @param summary sentences of our own, with no stranger's text
 * @param reported a stranger's words that belong with it
 */
public record Alert(
        String kind,
        String event,
        @Nullable Long operator,
        @Nullable Long chainId,
        String subject,
        UUID record,
        Instant occurredAt,
        String summary,
        @Nullable Untrusted reported) {

    /** The statement that puts these in the outbox. Run it in the transaction that makes their records. */
    public static Sql inserting(List<Alert> alerts) {
        return Sql.of("""
                insert into request.alert (kind, event, operator_id, chain_id, subject, record_id, occurred_at, summary,
                                           reported)
                select * from unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::text[], $6::uuid[],
                                     $7::timestamptz[], $8::text[], $9::bytea[])
                on conflict do nothing
                """)
                .column(alerts, Alert::kind)
                .column(alerts, Alert::event)
                .column(alerts, Alert::operator)
                .column(alerts, Alert::chainId)
                .column(alerts, Alert::subject)
                .column(alerts, Alert::record)
                .column(alerts, Alert::occurredAt)
                .column(alerts, Alert::summary)
                .column(alerts, alert -> alert.reported == null ? null : Json.write(alert.reported));
    }
}
