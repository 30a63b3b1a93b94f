package dev.counterfoil.cli.client;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Json;
import org.jspecify.annotations.Nullable;

/** Where a server listens, and its first tokens. A demo's file begins with the same fields. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Credentials(
        String url,
        String adminToken,
        String operatorToken,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String signerUrl) {
    public Credentials {
        Json.required(url, "url");
        Json.required(adminToken, "admin_token");
        Json.required(operatorToken, "operator_token");
    }

    public Credentials withSigner(@Nullable String at) {
        return new Credentials(url, adminToken, operatorToken, at);
    }

    public Api admin() {
        return new Api(url, adminToken);
    }

    public Api operator() {
        return new Api(url, operatorToken);
    }

    @Override
    public String toString() {
        return "[credentials for " + url + "]";
    }
}
