package dev.counterfoil.pass.show;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The badge. All of its text is a constant of ours or a time. */
final class Badge {
    static final String GREY = "#6e7781";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int LABEL_WIDTH = 78;
    private static final int LETTER_WIDTH = 6;
    private static final int MARGIN = 7;

    private Badge() {}

    static String of(State state, Instant at) {
        return svg(state.words, state.colour, at);
    }

    static String none(Instant at) {
        return svg("none", GREY, at);
    }

    private static String svg(String words, String colour, Instant at) {
        String text = words + ", " + TIME.format(at);
        int length = text.length() * LETTER_WIDTH;
        return String.format(
                Locale.ROOT,
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="20" role="img" aria-label="Agent Pass: %2$s">
                <title>Agent Pass: %2$s</title>
                <rect width="%1$d" height="20" fill="%3$s"/>
                <rect width="%4$d" height="20" fill="#24292f"/>
                <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
                <text x="7" y="14" textLength="64">Agent Pass</text>
                <text x="%5$d" y="14" textLength="%6$d">%2$s</text>
                </g>
                </svg>
                """,
                LABEL_WIDTH + length + 2 * MARGIN,
                text,
                colour,
                LABEL_WIDTH,
                LABEL_WIDTH + MARGIN,
                length);
    }
}
