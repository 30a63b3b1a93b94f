package dev.counterfoil.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** The server answered, and not with a yes. */
public final class Refused extends IOException {
    private final String code;
    private final long retrySeconds;

    Refused(JsonNode problem, OptionalLong retryAfter) {
        super(problem.path("detail").asText("the server gave no reason"));
        this.code = problem.path("code").asText();
        this.retrySeconds = retryAfter.orElse(0);
    }

    Refused(String code, String why) {
        super(why);
        this.code = code;
        this.retrySeconds = 0;
    }

    /** Such as {@code blocked}, {@code not_admitted}, {@code denied}, {@code awaiting_approval}, {@code outcome_unknown} or {@code unavailable}. */
    public String code() {
        return code;
    }

    /** Present if the server said when to try again. */
    public Optional<Duration> retryAfter() {
        return retrySeconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(retrySeconds));
    }
}
