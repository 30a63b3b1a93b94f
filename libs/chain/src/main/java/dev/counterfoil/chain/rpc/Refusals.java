package dev.counterfoil.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a node's refusal. Providers reuse codes (-32005 is both a rate and a size), so the words decide first. */
final class Refusals {
    private static final int LONGEST_TEXT = 500;

    private static final Pattern REVERTED =
            Pattern.compile("revert|out of gas|outofgas|gas required exceeds|invalid opcode|evm error|code size");
    private static final Pattern RATE = Pattern.compile("rate.?limit|too many requests|request (rate|limit|count)"
            + "|per second|/second|compute units|capacity|quota|throttl");
    private static final Pattern PAST_HEAD = Pattern.compile("beyond current head|block not available|header not found"
            + "|unknown block|blockoutofrange|after last accepted|invalid block range(?!.*(limit|max|too ))");
    private static final Pattern PRUNED = Pattern.compile(
            "prun|block requested not found|missing trie node|historical state|archive|old data not available");
    private static final Pattern TOO_LARGE = Pattern.compile("response size|response is too big|returned more than"
            + "|too many (logs|results)|max results|query timeout");
    private static final Pattern RANGE = Pattern.compile(
            "limited to a|block range|ranges over|range \\d+ exceeds|range limit|range (is )?too (large|wide)");
    private static final Pattern UNSUPPORTED =
            Pattern.compile("not supported|unsupported|too many (arguments|params)|override|method not found");
    private static final Pattern UNAVAILABLE = Pattern.compile("no backend|unavailable|timeout|timed out|try again");

    private static final Pattern HEX_RANGE = Pattern.compile("\\[0x([0-9a-f]{1,15}), ?0x([0-9a-f]{1,15})]");
    private static final Pattern DECIMAL_RANGE = Pattern.compile("range (\\d{1,15})-(\\d{1,15})");
    private static final Pattern WIDTH = Pattern.compile(
            "(?:limited to a|up to a|limit of|ranges over|max(?:imum)? block range:?|your filter:) (\\d[\\d,]{0,14})(k?)");

    private Refusals() {}

    /** A gateway's response may be no JSON-RPC at all: an error without its envelope, a bare string, or nothing. */
    static RpcFailure classify(int status, JsonNode response) {
        JsonNode error = response.has("error") ? response.get("error") : response;
        String said = error.isTextual() ? error.asText() : error.path("message").asText();
        String text = said.substring(0, Math.min(said.length(), LONGEST_TEXT)).toLowerCase(Locale.ROOT);
        int code = error.path("code").asInt();
        Kind kind = kind(status, code, text);
        String detail = code != 0 ? "error " + code : "HTTP " + status;
        long hint =
                switch (kind) {
                    case RANGE_TOO_WIDE -> width(text);
                    case TOO_LARGE -> suggestedRange(text);
                    default -> 0;
                };
        return new RpcFailure(kind, detail, hint);
    }

    private static Kind kind(int status, int code, String text) {
        // First, because a contract chooses its revert text and could imitate any of the others.
        if (code == 3 || REVERTED.matcher(text).find()) {
            return Kind.REVERTED;
        } else if (status == 429 || code == 429 || RATE.matcher(text).find()) {
            return Kind.RATE_LIMITED;
        } else if (PAST_HEAD.matcher(text).find()) {
            return Kind.PAST_HEAD;
        } else if (code == 4444 || PRUNED.matcher(text).find()) {
            return Kind.PRUNED;
        } else if (TOO_LARGE.matcher(text).find()) {
            return Kind.TOO_LARGE;
        } else if (code == -32614 || RANGE.matcher(text).find()) {
            return Kind.RANGE_TOO_WIDE;
        } else if (code == -32701) {
            return Kind.PRUNED;
        } else if (code == -32005) {
            return Kind.RATE_LIMITED;
        } else if (code == -32601 || code == -32602 || UNSUPPORTED.matcher(text).find()) {
            return Kind.UNSUPPORTED;
        } else if (status == 413) {
            return Kind.TOO_LARGE;
        }
        boolean answered = code != 0 && code != -32603 && (status == 200 || status == 400);
        return answered && !UNAVAILABLE.matcher(text).find() ? Kind.REFUSED : Kind.UNAVAILABLE;
    }

    private static long width(String text) {
        Matcher width = WIDTH.matcher(text);
        if (!width.find()) {
            return suggestedRange(text);
        }
        return Long.parseLong(width.group(1).replace(",", "")) * (width.group(2).isEmpty() ? 1 : 1000);
    }

    private static long suggestedRange(String text) {
        Matcher hex = HEX_RANGE.matcher(text);
        if (hex.find()) {
            return Long.parseLong(hex.group(2), 16) - Long.parseLong(hex.group(1), 16) + 1;
        }
        Matcher decimal = DECIMAL_RANGE.matcher(text);
        return decimal.find() ? Long.parseLong(decimal.group(2)) - Long.parseLong(decimal.group(1)) + 1 : 0;
    }
}
