package dev.counterfoil.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** The signer gave no payment. Unless {@link #code} is {@code denied}, the same call may yet succeed. */
public final class NotPaid extends IOException {
    private final String code;
    private final long retrySeconds;

    NotPaid(JsonNode problem, OptionalLong retryAfter) {
        super(problem.path("detail").asText("the signer gave no reason"));
        this.code = problem.path("code").asText();
        this.retrySeconds = retryAfter.orElse(0);
    }

    /** Such as {@code denied}, {@code awaiting_approval}, {@code outcome_unknown} or {@code unavailable}. */
    public String code() {
        return code;
    }

    /** Present if the signer said when to try again. */
    public Optional<Duration> retryAfter() {
        return retrySeconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(retrySeconds));
    }
}
