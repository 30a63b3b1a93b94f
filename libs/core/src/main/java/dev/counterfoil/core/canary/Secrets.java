package dev.counterfoil.core.canary;

import java.net.URL;
import java.text.Normalizer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises what should never have left the operator's machine. In doubt, it is a secret. */
public final class Secrets {
    private static final Pattern UNSEEN = Pattern.compile("\\p{Cf}");
    private static final Pattern ADDRESS = Pattern.compile("\\b0[xX]\\p{XDigit}{40}\\b");
    private static final Pattern GROUPING = Pattern.compile("[\\s:-]");
    private static final Pattern KEY = Pattern.compile("\\p{XDigit}{56}|PRIVATEKEY(?:BLOCK)?[A-Za-z0-9+/]{16}");
    private static final Pattern URL = Pattern.compile(
            "(?i)[a-z]:(?:\\\\?/){2}|%3a%2f%2f|\\bwww\\.\\w|(?:\\w\\.[a-z]{2,24}|\\d\\.\\d{1,3}\\.\\d{1,3}\\.\\d{1,3})(?::\\d{1,5})?/\\w");
    private static final Pattern ISSUED = Pattern.compile("""
            (?x) \\b(?: (?:sk|rk|pk)[-_](?:live|test|proj|ant)[-_] | sk- | gh[pousr]_ | github_pat_ | glpat- | xox[a-z]-
                      | whsec_ | cf_(?:admin|operator|auditor|agent)_ | AIza | eyJ ) [\\w-]{12}
            | \\bA[KS]IA[A-Z0-9]{16} | \\p{XDigit}{32} | \\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}""");
    private static final Pattern LONG_WORD = Pattern.compile("[A-Za-z0-9]{20,}");
    private static final Pattern LONG_TOKEN = Pattern.compile("[A-Za-z0-9+/_=-]{20,}");
    private static final Pattern DIGIT_BESIDE_LETTER = Pattern.compile("\\d(?=[A-Za-z])|[A-Za-z](?=\\d)");
    private static final Pattern CASE_RISES = Pattern.compile("[a-z](?=[A-Z])");
    private static final Pattern CAPITAL_FOLLOWS = Pattern.compile("[A-Za-z](?=[A-Z])");
    private static final Pattern SPOKEN = Pattern.compile("[A-Z]?[a-z]{3,}");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]+");
    private static final Pattern SEED_WORD = Pattern.compile("(?i)(?!(?:the|and|for|was|are|not|has|with|from)$)"
            + "[\\p{L}\\p{M}]{3,9}|[\\p{IsHan}\\p{IsHangul}]{1,4}");
    private static final int SHORTEST_SEED = 12;

    private Secrets() {}

    /** What the text looks like, such as "a private key". Empty if it looks like no secret. */
    public static Optional<String> in(String text) {
        String plain =
                UNSEEN.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC)).replaceAll("");
        String rest = ADDRESS.matcher(plain).replaceAll("#");
        if (URL.matcher(rest).find()) {
            return Optional.of("a URL");
        } else if (KEY.matcher(GROUPING.matcher(rest).replaceAll("")).find()) {
            return Optional.of("a private key");
        } else if (hasSeed(rest)) {
            return Optional.of("a seed phrase");
        }
        return ISSUED.matcher(rest).find() || hasRandomText(rest) ? Optional.of("an API key") : Optional.empty();
    }

    /** Seed words are short, but never as short or as common as those that hold a sentence together. */
    private static boolean hasSeed(String text) {
        int run = 0;
        for (Matcher word = WORD.matcher(text); run < SHORTEST_SEED && word.find(); ) {
            run = SEED_WORD.matcher(word.group()).matches() ? run + 1 : 0;
        }
        return run == SHORTEST_SEED;
    }

    private static boolean hasRandomText(String text) {
        return LONG_WORD.matcher(text).results().anyMatch(word -> count(DIGIT_BESIDE_LETTER, word.group()) >= 3)
                || LONG_TOKEN.matcher(text).results().anyMatch(token -> isRandom(token.group()));
    }

    /** Random text changes between digits, capitals and small letters far more often than a name does. */
    private static boolean isRandom(String token) {
        long digits = count(DIGIT_BESIDE_LETTER, token);
        boolean mostlyWords = 2 * SPOKEN.matcher(token).replaceAll("").length() <= token.length();
        return count(CASE_RISES, token) >= 2
                && 10 * (count(CAPITAL_FOLLOWS, token) + digits) >= 3L * token.length()
                && !(mostlyWords && digits <= 2);
    }

    private static long count(Pattern pattern, String text) {
        return pattern.matcher(text).results().count();
    }
}
