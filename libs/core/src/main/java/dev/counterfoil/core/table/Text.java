package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** Decodes a file. A decoder reads ahead, so bytes that are not text are marked, and refused when their line comes. */
final class Text {
    /** Unicode keeps this for a program's own use, so no text has it. */
    static final char UNDECODED = '\uffff';

    private Text() {}

    /** UTF-8 or UTF-16, past any byte-order mark. */
    static BufferedReader of(InputStream source) throws IOException {
        var bytes = new BufferedInputStream(source);
        bytes.mark(2);
        Charset charset = charset(bytes.read(), bytes.read());
        bytes.reset();
        var text = new BufferedReader(new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODED))));
        if (peek(text, 1).equals("\ufeff")) {
            text.read();
        }
        return text;
    }

    private static Charset charset(int first, int second) {
        if (first == 0 || (first == 0xfe && second == 0xff)) {
            return StandardCharsets.UTF_16BE;
        }
        return second == 0 || (first == 0xff && second == 0xfe) ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_8;
    }

    /** The next characters, which are left to be read again. */
    static String peek(BufferedReader text, int most) throws IOException {
        var next = CharBuffer.allocate(most);
        text.mark(most + 1);
        int count = 0;
        while (count >= 0 && next.hasRemaining()) {
            count = text.read(next);
        }
        text.reset();
        return next.flip().toString();
    }

    static void requireDecoded(String text, int line) {
        if (text.indexOf(UNDECODED) >= 0) {
            throw new InvalidInput("this is not UTF-8 or UTF-16 text; save the file as CSV UTF-8").in("line " + line);
        }
    }
}
