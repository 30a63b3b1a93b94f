package dev.counterfoil.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;

/** A C2SP signed note: text, a blank line, and a line for each signature. */
public record Note(@JsonValue String signed) {
    static final String DASH = "\u2014 ";

    private static final int MOST_SIGNATURES = 100;

    /** Its text, if a known key signed it and no known key's signature is wrong. Other signatures are passed over. */
    public String open(List<NoteKey> keys) {
        String text = unchecked();
        List<String> lines = signed.substring(text.length() + 1).lines().toList();
        if (lines.size() > MOST_SIGNATURES) {
            throw malformed();
        }
        boolean vouched = false;
        for (String line : lines) {
            vouched |= isBy(keys, line, text.getBytes(UTF_8));
        }
        if (!vouched) {
            throw new Unproven("the checkpoint is not signed by any of the given keys");
        }
        return text;
    }

    /** Its text, whoever signed it. */
    String unchecked() {
        int blank = signed.lastIndexOf("\n\n");
        if (blank < 0 || !signed.endsWith("\n") || signed.chars().anyMatch(c -> c < ' ' && c != '\n')) {
            throw malformed();
        }
        return signed.substring(0, blank + 1);
    }

    private static boolean isBy(List<NoteKey> keys, String line, byte[] text) {
        String[] words = line.split(" ", -1);
        if (!line.startsWith(DASH) || words.length != 3) {
            throw malformed();
        }
        byte[] signature =
                Base64s.decode(words[2]).filter(bytes -> bytes.length > 4).orElseThrow(Note::malformed);
        for (NoteKey key : keys) {
            if (key.name().equals(words[1]) && Arrays.equals(key.id(), Arrays.copyOf(signature, 4))) {
                if (!key.accepts(text, Arrays.copyOfRange(signature, 4, signature.length))) {
                    throw new Unproven("the checkpoint's signature does not match its text");
                }
                return true;
            }
        }
        return false;
    }

    private static Unproven malformed() {
        return new Unproven("the checkpoint is not a well-formed signed note");
    }
}
