package dev.counterfoil.chain.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.InvalidInput;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;

/** A node's URL. It may hold an API key, so it prints as its host and port alone. */
public final class Endpoint {
    private static final int LAST_PORT = 65_535;

    private final URI url;

    private Endpoint(URI url) {
        this.url = url;
    }

    public static Endpoint parse(String text) {
        var complaint = new InvalidInput("expected an http:// or https:// URL, with or without CHAIN_ID= before it");
        try {
            var url = new URI(text);
            boolean http = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
            if (!http || url.getHost() == null || url.getPort() > LAST_PORT) {
                throw complaint;
            }
            return new Endpoint(url);
        } catch (URISyntaxException e) {
            // Its message would repeat the URL.
            throw complaint;
        }
    }

    RequestOptions post() {
        var request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(url.toString())
                .putHeader("Content-Type", "application/json")
                .putHeader("User-Agent", "counterfoil");
        if (url.getUserInfo() != null) {
            byte[] credentials = url.getUserInfo().getBytes(UTF_8);
            request.putHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
        }
        return request;
    }

    @Override
    public String toString() {
        return url.getPort() < 0 ? url.getHost() : url.getHost() + ":" + url.getPort();
    }
}
