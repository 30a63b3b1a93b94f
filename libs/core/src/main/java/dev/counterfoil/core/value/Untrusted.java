package dev.counterfoil.core.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fence: text that a stranger wrote. It has no accessor, so it leaves only as the envelope
 * {@code {"untrusted": true, "source", "text"}}, cleaned of characters that could hide or reorder words.
 */
@JsonPropertyOrder({"untrusted", "source", "text"})
@JsonIgnoreProperties(value = "untrusted", allowGetters = true)
public final class Untrusted {
    public static final int LONGEST = 200;

    @JsonProperty
    private final String source;

    @JsonProperty
    private final String text;

    /** Fences {@code raw}. The source, such as {@code erc8004.registration.name}, is our own word for its origin. */
    @JsonCreator
    public Untrusted(@JsonProperty("source") String source, @JsonProperty("text") String raw) {
        this.source = source;
        this.text = raw.codePoints()
                .map(c -> Character.isWhitespace(c) ? ' ' : c)
                .filter(Untrusted::isVisible)
                .limit(LONGEST)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    @JsonProperty("untrusted")
    boolean marker() {
        return true;
    }

    private static boolean isVisible(int c) {
        boolean variationSelector = (c >= 0xFE00 && c <= 0xFE0F) || (c >= 0xE0100 && c <= 0xE01EF);
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED -> false;
            default -> !variationSelector;
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Untrusted that && source.equals(that.source) && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, text);
    }

    @Override
    public String toString() {
        return "[untrusted text from " + source + "]";
    }
}
