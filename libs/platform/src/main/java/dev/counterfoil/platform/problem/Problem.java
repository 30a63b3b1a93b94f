package dev.counterfoil.platform.problem;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** A refusal that reaches the caller as an RFC 9457 problem. Its detail names the cause and the mend. */
public final class Problem extends RuntimeException {
    /** Every problem code, with its HTTP status. The codes are stable. */
    public enum Code {
        NOT_INDEXED_YET(202, "Still indexing"),
        AWAITING_APPROVAL(202, "Awaiting approval"),
        INVALID_REQUEST(400, "Invalid request"),
        UNAUTHENTICATED(401, "Authentication needed"),
        FORBIDDEN(403, "Not permitted"),
        DENIED(403, "Denied"),
        NO_CONNECTION(403, "No connection"),
        NOT_FOUND(404, "Not found"),
        NOT_COVERED(404, "Not covered"),
        METHOD_NOT_ALLOWED(405, "Method not allowed"),
        NOT_ACCEPTABLE(406, "Not acceptable"),
        PROXY_UNAUTHENTICATED(407, "Proxy authentication needed"),
        CONFLICT(409, "Conflict"),
        AMBIGUOUS_AGENT(409, "Ambiguous agent"),
        ALREADY_PAID(409, "Already paid"),
        BODY_TOO_LARGE(413, "Body too large"),
        INVALID_POLICY(422, "Invalid policy"),
        INVALID_RULE(422, "Invalid rule"),
        INVALID_RULES(422, "Invalid input rules"),
        UNSUPPORTED_ASSET(422, "Unsupported asset"),
        RATE_LIMITED(429, "Too many requests"),
        INTERNAL(500, "Internal error"),
        UPSTREAM_FAILED(502, "Upstream failed"),
        OUTCOME_UNKNOWN(502, "Outcome unknown"),
        APPROVAL_PENDING(503, "Approval pending"),
        UNAVAILABLE(503, "Unavailable"),
        OVERLOADED(503, "Overloaded");

        private final int status;
        private final String title;

        Code(int status, String title) {
            this.status = status;
            this.title = title;
        }

        public Problem because(String detail) {
            return new Problem(this, detail);
        }
    }

    private final Code code;
    private final String detail;
    private final Map<String, Object> members = new LinkedHashMap<>();
    private long retryAfterSeconds = 1;

    private Problem(Code code, String detail) {
        super(detail, null, false, false);
        this.code = code;
        this.detail = detail;
    }

    /** Adds a member to the problem document. */
    public Problem with(String name, Object value) {
        members.put(name, value);
        return this;
    }

    /** Sets {@code Retry-After}, which is one second otherwise, for the problems that pass with time. */
    public Problem retryAfter(long seconds) {
        retryAfterSeconds = Math.max(1, seconds);
        return this;
    }

    public Code code() {
        return code;
    }

    public int status() {
        return code.status;
    }

    public Map<String, String> headers() {
        String type = "application/problem+json";
        return switch (code.status) {
            case 202, 429, 503 -> Map.of("Content-Type", type, "Retry-After", Long.toString(retryAfterSeconds));
            case 401 -> Map.of("Content-Type", type, "WWW-Authenticate", "Bearer");
            case 407 -> Map.of("Content-Type", type, "Proxy-Authenticate", "Basic realm=\"Counterfoil\"");
            default -> Map.of("Content-Type", type);
        };
    }

    public Map<String, Object> document() {
        String name = code.name().toLowerCase(Locale.ROOT);
        var document = new LinkedHashMap<String, Object>();
        document.put("type", "urn:counterfoil:problem:" + name);
        document.put("title", code.title);
        document.put("status", code.status);
        document.put("code", name);
        document.put("detail", detail);
        document.putAll(members);
        return document;
    }
}
