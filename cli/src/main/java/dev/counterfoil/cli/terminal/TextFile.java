package dev.counterfoil.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** A small text file that a user saved. */
public final class TextFile {
    private static final int LARGEST = 16 << 20;

    private TextFile() {}

    /** Without a byte-order mark or carriage returns, which editors add and no format here has. {@code -} is stdin. */
    public static String read(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            String text = new String(bytes, UTF_8);
            if (bytes.length > LARGEST) {
                throw new InvalidInput("it is larger than 16 MB").in(file.toString());
            } else if (text.contains("\0") || text.contains("\uFFFD")) {
                throw new InvalidInput("it is not UTF-8; save it again as that").in(file.toString());
            }
            return text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
        } catch (IOException e) {
            throw new InvalidInput("cannot read " + file + " (" + e.getClass().getSimpleName() + ")");
        }
    }

    public static <T> T parse(Path file, Function<String, T> parser) {
        String text = read(file);
        try {
            return parser.apply(text);
        } catch (InvalidInput invalid) {
            throw invalid.in(file.toString());
        }
    }

    public static <T> T json(Path file, Class<T> type) {
        return parse(file, text -> Json.read(text.getBytes(UTF_8), type));
    }

    public static List<NoteKey> keys(Path file) {
        return parse(file, NoteKey::parseAll);
    }
}
