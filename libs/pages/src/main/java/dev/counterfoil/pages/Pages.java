package dev.counterfoil.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.value.Hashes;
import io.quarkus.qute.RawString;
import io.quarkus.qute.TemplateInstance;
import io.quarkus.runtime.annotations.RegisterResources;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/** Sends pages under a policy that admits their one style sheet, by its hash, their own forms, and nothing else. */
@Named("pages")
@Singleton
@RegisterResources(globs = "pages/page.css")
public class Pages {
    public static final String HTML = "text/html;charset=utf-8";

    private final String style;
    private final String policy;

    Pages() throws IOException {
        try (var sheet = Objects.requireNonNull(Pages.class.getResourceAsStream("/pages/page.css"))) {
            style = new String(sheet.readAllBytes(), UTF_8);
        }
        policy = "default-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; style-src 'sha256-"
                + Base64s.encode(Hashes.sha256(style.getBytes(UTF_8))) + "'";
    }

    /** For {@code page.html}. */
    public RawString style() {
        return new RawString(style);
    }

    public RestResponse<String> send(TemplateInstance page) {
        return answer(200, page).build();
    }

    /** A page may show a new key or an operator's data, so none is stored. */
    public ResponseBuilder<String> answer(int status, TemplateInstance page) {
        return ResponseBuilder.<String>create(status)
                .entity(page.render())
                .type(HTML)
                .header("Content-Security-Policy", policy)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin")
                .header("Cache-Control", "no-store");
    }
}
