package dev.counterfoil.core.inputs;

import dev.counterfoil.core.value.InvalidInput;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a signal or a source.
 *
 * @param text as it was written, trimmed and with its accents composed
 * @param key what it is compared and signed by, so that another spelling is no second vote
 */
record Name(String text, String key) {
    static final int LONGEST = 100;

    private static final Pattern SPACES = Pattern.compile("\\p{Zs}+");

    /** What shows as nothing, or as another line, or marks text that was decoded wrongly. */
    private static final Pattern UNSEEN = Pattern.compile(
            "[\\p{C}\\p{Zl}\\p{Zp}\\x{FFFD}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}\\x{17B5}\\x{180B}-\\x{180F}\\x{3164}"
                    + "\\x{2800}\\x{1D159}\\x{FE00}-\\x{FE0F}\\x{FFA0}\\x{E0100}-\\x{E01EF}]");

    static Name of(String written) {
        String stripped = written.strip();
        // Composing can lengthen a name. One that is too long already is not worth the work.
        boolean plain = isPlain(stripped);
        String text =
                plain || stripped.length() > LONGEST ? stripped : Normalizer.normalize(stripped, Normalizer.Form.NFC);
        if (text.length() > LONGEST || isEmpty(text)) {
            throw new InvalidInput("a name has 1 to " + LONGEST + " characters");
        }
        return new Name(text, plain ? text.toLowerCase(Locale.ROOT) : folded(text));
    }

    /** {@link String#strip} leaves the spaces that do not break. */
    private static boolean isEmpty(String text) {
        return text.isEmpty()
                || (Character.isSpaceChar(text.charAt(0))
                        && SPACES.matcher(text).matches());
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || (c == ' ' && text.charAt(i - 1) == ' ')) {
                return false;
            }
        }
        return true;
    }

    /** The JDK has no case folding. Down, up and down again joins the same letters, such as ß, ẞ and ss. */
    private static String folded(String text) {
        Matcher unseen = UNSEEN.matcher(text);
        if (unseen.find()) {
            throw new InvalidInput("a name cannot hold a control or invisible character, and this has U+%04X"
                    .formatted(text.codePointAt(unseen.start())));
        }
        String caseless = Normalizer.normalize(text, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
        return SPACES.matcher(Normalizer.normalize(caseless, Normalizer.Form.NFKC))
                .replaceAll(" ")
                .strip();
    }
}
