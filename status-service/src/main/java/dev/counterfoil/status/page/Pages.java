package dev.counterfoil.status.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.status.snapshot.Statements;
import io.quarkus.qute.RawString;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.util.Base64;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/** Sends pages under a policy that admits their one style sheet, by its hash, and nothing else. */
@Named("pages")
@Singleton
public class Pages {
    public static final String HTML = "text/html;charset=utf-8";

    private final String style = Statements.file("page.css");
    private final String policy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
            + "style-src 'sha256-" + Base64.getEncoder().encodeToString(Hashes.sha256(style.getBytes(UTF_8))) + "'";

    /** For {@code page.html}. */
    public RawString style() {
        return new RawString(style);
    }

    public RestResponse<String> send(TemplateInstance page) {
        return ResponseBuilder.ok(page.render(), HTML)
                .header("Content-Security-Policy", policy)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-cache")
                .build();
    }
}
