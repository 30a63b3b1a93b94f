package dev.counterfoil.canary.alerts;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.mail.Relay;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A destination as its operator sets it: one e-mail address, or one webhook. */
@RegisterForReflection(ignoreNested = false)
public record Wanted(
        @Nullable String email,
        @Nullable String url,

        @Schema(description = "A webhook's body; `standard` unless given") @Nullable
        Format format,

        @Schema(description = "The alerts that it takes; all unless given") @Nullable
        List<Family> events) {
    public enum Format {
        STANDARD,
        SLACK
    }

    /** An alert's type up to its first dot. */
    public enum Family {
        CANARY,
        MAJOR_LINE,
        INCIDENT,
        PASS_REVOKED,
        APPROVAL
    }

    public Wanted {
        if ((email == null) == (url == null)) {
            throw new InvalidInput("give either email or url");
        } else if (email != null && !Relay.isAddress(email)) {
            throw new InvalidInput("expected one bare address, such as ops@example.com").in("email");
        } else if (email != null && format != null) {
            throw new InvalidInput("only a webhook has a format").in("format");
        } else if (url != null && (WebUrl.parse(url).isEmpty() || url.matches("(?s)[^/]*//[^/?#]*@.*"))) {
            throw new InvalidInput("expected an https URL with no user name or password before its host").in("url");
        } else if (events != null && events.isEmpty()) {
            throw new InvalidInput("name at least one, or leave this out for all").in("events");
        }
    }

    @Nullable
    WebUrl webhook() {
        return url == null ? null : WebUrl.parse(url).orElseThrow();
    }
}
