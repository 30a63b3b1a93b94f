package dev.counterfoil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.InvalidInput;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * {@code postgresql://user:password@host:port/database}, the one form in which Counterfoil is told of a database.
 *
 * @param location what follows the {@code @}, with any options such as {@code ?sslmode=require}
 */
public record DatabaseUrl(String user, String password, String location) {
    public static DatabaseUrl parse(String text) {
        // The text holds a password, so no complaint repeats it.
        var malformed = new InvalidInput("a database URL looks like postgresql://user:password@host:5432/database, "
                + "with any special character in the password percent-encoded");
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw malformed;
        }
        if (!text.matches("postgres(ql)?://[^:@/]+:[^@/]+@[^@/]+/[^/?#][^#]*")
                || uri.getHost() == null
                || uri.getPort() > 65535) {
            throw malformed;
        }
        String[] login = uri.getRawUserInfo().split(":", 2);
        return new DatabaseUrl(decode(login[0]), decode(login[1]), text.substring(text.indexOf('@') + 1));
    }

    /** The whole URL, password included. */
    public String text() {
        return "postgresql://" + encode(user) + ":" + encode(password) + "@" + location;
    }

    public DataSource dataSource() {
        var source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + location);
        source.setUser(user);
        source.setPassword(password);
        return source;
    }

    @Override
    public String toString() {
        return "postgresql://" + user + "@" + location.replaceFirst("\\?.*", "");
    }

    // The JDK's coders are for forms, where a plus sign is a space. In a URL's user part it is itself.
    private static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    private static String encode(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }
}
