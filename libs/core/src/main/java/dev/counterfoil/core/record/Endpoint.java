package dev.counterfoil.core.record;

import dev.counterfoil.core.uri.WebUrl;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A service that is on the web, and so can be asked.
 *
 * @param position of the service in its document's {@link RegistrationFile#services}
 * @param url a stranger's: for the guarded fetcher, never for an answer
 */
public record Endpoint(int position, Kind kind, WebUrl url) {
    public static final Duration DEADLINE = Duration.ofSeconds(8);

    private static final Pattern MCP = Pattern.compile("(?<![a-z0-9])mcp(?![a-z0-9])");
    private static final Pattern A2A = Pattern.compile("(?<![a-z0-9])a2a(?![a-z0-9])");

    /** How it is asked. Any of them may answer with an x402 challenge. */
    public enum Kind {
        MCP,
        A2A,
        WEB
    }

    static Endpoint of(int position, String name, WebUrl url) {
        String label = name.toLowerCase(Locale.ROOT);
        Kind kind = Kind.WEB;
        if (MCP.matcher(label).find()) {
            kind = Kind.MCP;
        } else if (A2A.matcher(label).find() || isAgentCard(url)) {
            kind = Kind.A2A;
        } else if (url.target().endsWith("/mcp")) {
            kind = Kind.MCP;
        }
        return new Endpoint(position, kind, url);
    }

    /** Whether the URL is one of the two places where A2A has kept an agent's card. */
    public static boolean isAgentCard(WebUrl url) {
        return url.target().endsWith("/.well-known/agent-card.json")
                || url.target().endsWith("/.well-known/agent.json");
    }

    @Override
    public String toString() {
        return "[a stranger's " + kind + " endpoint]";
    }
}
