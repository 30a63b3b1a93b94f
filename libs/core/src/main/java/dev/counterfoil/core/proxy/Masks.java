package dev.counterfoil.core.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hides a connection's credentials in what its upstream sends back. Each byte becomes a star, so lengths still hold. */
public final class Masks {
    /** Anything shorter turns up in ordinary data, which masking would corrupt. */
    public static final int SHORTEST = 6;

    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token|bot|key|apikey|api-key) +");
    private static final Pattern BASE64 =
            Pattern.compile("(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?");
    private static final Pattern ASSIGNED = Pattern.compile("=\"?([^\\s\";,]{12,})");

    private final List<byte[]> forms;

    /** The first two bytes of each form, which rule out nearly every position at once. */
    private final BitSet beginnings = new BitSet(1 << 16);

    public Masks(Collection<String> headerValues) {
        forms = headerValues.stream()
                .flatMap(Masks::secrets)
                .filter(secret -> secret.length() >= SHORTEST)
                .flatMap(Masks::spellings)
                .filter(form -> form.length() >= SHORTEST)
                .distinct()
                .map(form -> form.getBytes(ISO_8859_1))
                .toList();
        forms.forEach(form -> beginnings.set(pair(form, 0)));
    }

    public boolean isEmpty() {
        return forms.isEmpty();
    }

    public byte[] whole(byte[] bytes) {
        return new Flow().pass(bytes, true);
    }

    public String whole(String header) {
        return isEmpty() || header.length() < SHORTEST
                ? header
                : new String(whole(header.getBytes(ISO_8859_1)), ISO_8859_1);
    }

    public Flow flow() {
        return new Flow();
    }

    /** One body, a piece at a time. It holds back only an end that could be the start of a credential. */
    public final class Flow {
        private byte[] held = new byte[0];
        private int heldAndMasked;

        public byte[] pass(byte[] piece, boolean last) {
            if (isEmpty()) {
                return piece;
            }
            byte[] data = piece;
            if (held.length > 0) {
                data = Arrays.copyOf(held, held.length + piece.length);
                System.arraycopy(piece, 0, data, held.length, piece.length);
            }
            byte[] out = heldAndMasked > 0 ? masked(data.clone(), 0, heldAndMasked) : data;
            int maskedTo = heldAndMasked;
            int free = data.length;
            for (int at = 0; at < free; at++) {
                if (at + 1 < data.length && !beginnings.get(pair(data, at))) {
                    continue;
                }
                for (byte[] form : forms) {
                    int length = Math.min(form.length, data.length - at);
                    boolean begins = Arrays.equals(form, 0, length, data, at, at + length);
                    if (begins && length == form.length) {
                        out = masked(out == data ? data.clone() : out, at, at + length);
                        maskedTo = Math.max(maskedTo, at + length);
                    } else if (begins && !last) {
                        free = at;
                    }
                }
            }
            held = Arrays.copyOfRange(data, free, data.length);
            heldAndMasked = Math.max(0, maskedTo - free);
            return free == out.length ? out : Arrays.copyOf(out, free);
        }
    }

    private static byte[] masked(byte[] bytes, int from, int to) {
        Arrays.fill(bytes, from, to, (byte) '*');
        return bytes;
    }

    private static int pair(byte[] bytes, int at) {
        return (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
    }

    /** The value without its scheme, any long value inside it such as a cookie's, and a Basic login's password. */
    private static Stream<String> secrets(String value) {
        Matcher scheme = SCHEME.matcher(value);
        boolean named = scheme.find();
        String bare = named ? value.substring(scheme.end()) : value;
        var found = new ArrayList<>(List.of(bare));
        ASSIGNED.matcher(bare).results().forEach(part -> found.add(part.group(1)));
        if (named
                && scheme.group(1).equalsIgnoreCase("basic")
                && BASE64.matcher(bare).matches()) {
            String[] login = new String(Base64.getDecoder().decode(bare), ISO_8859_1).split(":", 2);
            found.add(login.length == 2 && login[1].length() >= SHORTEST ? login[1] : login[0]);
        }
        return found.stream();
    }

    private static Stream<String> spellings(String secret) {
        byte[] bytes = secret.getBytes(ISO_8859_1);
        String json = secret.replace("\\", "\\\\").replace("\"", "\\\"");
        Stream<String> base64 = IntStream.range(0, 3).mapToObj(before -> inBase64(bytes, before));
        return Stream.concat(
                Stream.of(
                        secret,
                        json,
                        json.replace("/", "\\/"),
                        URLEncoder.encode(secret, ISO_8859_1),
                        HexFormat.of().formatHex(bytes),
                        HexFormat.of().withUpperCase().formatHex(bytes)),
                base64.flatMap(text -> Stream.of(text, text.replace('+', '-').replace('/', '_'))));
    }

    /** The characters that depend on these bytes alone, when so many others come before them. */
    private static String inBase64(byte[] bytes, int before) {
        byte[] shifted = new byte[before + bytes.length];
        System.arraycopy(bytes, 0, shifted, before, bytes.length);
        return Base64.getEncoder().encodeToString(shifted).substring((before * 4 + 2) / 3, shifted.length * 4 / 3);
    }
}
