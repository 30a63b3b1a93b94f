package dev.counterfoil.core.value;

import java.util.Locale;
import java.util.regex.Pattern;

/** The words that operators choose: names of agents, policies, connections and operators, and short notes. */
public final class Names {
    /** It starts with a letter, so that it is never taken for a token id or an address. */
    private static final Pattern NAME = Pattern.compile("[a-zA-Z][a-zA-Z0-9_-]{0,62}");

    private static final int LONGEST_NOTE = 1000;

    private Names() {}

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** Names are case-blind, and kept in lower case. */
    public static String parse(String field, String text) {
        if (!isName(text)) {
            throw new InvalidInput("a name is a letter and then up to 62 letters, digits, - or _").in(field);
        }
        return text.toLowerCase(Locale.ROOT);
    }

    public static String note(String field, String text) {
        if (text.isBlank() || text.length() > LONGEST_NOTE || text.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidInput("expected one line of text, up to " + LONGEST_NOTE + " characters").in(field);
        }
        return text;
    }
}
