package dev.counterfoil.indexer.registry;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A handle made from a stranger's name. It is shown outside the fence, so it is kept too short for a sentence. */
final class Slug {
    private static final int MOST_WORDS = 3;
    private static final int LONGEST = 24;
    private static final Pattern WORD = Pattern.compile("[a-z0-9]+");

    private Slug() {}

    /** It starts with a letter, so that it is never taken for a token id or an address. */
    static Optional<String> of(String name) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFD)
                .replaceAll("\\p{M}", "")
                .toLowerCase(Locale.ROOT);
        List<String> words = WORD.matcher(plain)
                .results()
                .map(MatchResult::group)
                .limit(MOST_WORDS)
                .toList();
        for (int count = words.size(); count > 0; count--) {
            String slug = String.join("-", words.subList(0, count));
            if (slug.length() <= LONGEST) {
                return Optional.of(slug).filter(text -> Character.isLetter(text.charAt(0)));
            }
        }
        return Optional.empty();
    }
}
