package dev.counterfoil.cli.client;

import dev.counterfoil.core.value.InvalidInput;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLException;

/** The command's one HTTP client. It follows no redirect, so a token goes only where it was sent. */
public final class Http {
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    private Http() {}

    public static HttpResponse<byte[]> send(HttpRequest request) throws IOException {
        try {
            return CLIENT.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Reads a URL. It may hold an API key, so a complaint names only where it came from. */
    public static URI url(String text, String source) {
        var malformed = new InvalidInput("expected a URL that starts with http:// or https://").in(source);
        try {
            var url = new URI(text);
            if (url.getHost() == null || url.getPort() > 65535 || !text.matches("https?://.*")) {
                throw malformed;
            }
            return url;
        } catch (URISyntaxException e) {
            throw malformed;
        }
    }

    /** Why a call failed, in our own words. */
    public static String reason(IOException failure) {
        if (failure instanceof HttpTimeoutException) {
            return "it timed out";
        } else if (failure instanceof ConnectException) {
            return "cannot connect";
        }
        return failure instanceof SSLException ? "TLS failed" : "the connection broke";
    }
}
