package dev.counterfoil.core.alert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An alert as a person or a program gets it.
 *
 * @param summary sentences of our own
 * @param reported a stranger's words that belong with it
 */
public record Notice(
        String type,
        Instant timestamp,
        @Nullable Long chainId,
        String subject,
        UUID recordId,
        String summary,
        @Nullable Untrusted reported) {
    private static final int SLACK_LONGEST = 3000;

    /** It is made of our own words alone, so nobody can write a header. */
    public String title() {
        return "Counterfoil: " + type.replaceAll("[._]", " ");
    }

    /** Plain text. A stranger's words are one quoted line, so they cannot pass for ours. */
    public String text() {
        String quoted = reported == null
                ? ""
                : "Reported with it, perhaps by a stranger: "
                        + Json.MAPPER.valueToTree(reported).path("text") + "\n\n";
        return "%s\n\n%sAt %s. Record %s.\n".formatted(summary, quoted, timestamp, recordId);
    }

    public byte[] standardBody() {
        ObjectNode body = Json.MAPPER.createObjectNode().put("type", type).put("timestamp", timestamp.toString());
        body.putObject("data")
                .put("summary", summary)
                .put("subject", subject)
                .put("chain_id", chainId)
                .put("record_id", recordId.toString())
                .putPOJO("reported", reported);
        return Json.write(body);
    }

    /** Escaped and marked as plain, so that no text becomes a mention, a link or a format. */
    public byte[] slackBody() {
        ObjectNode body = Json.MAPPER
                .createObjectNode()
                .put("text", escaped(title() + ". " + summary))
                .put("mrkdwn", false)
                .put("unfurl_links", false);
        String whole = escaped(title() + "\n\n" + text());
        body.putArray("blocks")
                .addObject()
                .put("type", "section")
                .putObject("text")
                .put("type", "plain_text")
                .put("emoji", false)
                .put("text", whole.substring(0, Math.min(whole.length(), SLACK_LONGEST)));
        return Json.write(body);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
