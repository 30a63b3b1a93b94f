package dev.counterfoil.canary.alerts;

import dev.counterfoil.core.alert.Notice;
import dev.counterfoil.core.alert.WebhookSecret;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.mail.Relay;
import dev.counterfoil.outbound.Answer;
import dev.counterfoil.outbound.Failure;
import dev.counterfoil.outbound.Outbound;
import dev.counterfoil.outbound.Outcome;
import dev.counterfoil.outbound.Request;
import io.quarkus.runtime.Startup;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The two ways in which an alert leaves. */
@Startup
@Singleton
class Post {
    private static final Logger LOG = Logger.getLogger(Post.class);
    private static final String NO_RELAY =
            "this server sends no e-mail until its admin sets COUNTERFOIL_SMTP_URL and COUNTERFOIL_SMTP_FROM";

    private final Outbound outbound;
    private final Set<String> privateOrigins;
    private final @Nullable Relay relay;

    Post(Outbound outbound, AlertsConfig alerts, SmtpConfig smtp) {
        this.outbound = outbound;
        this.privateOrigins = alerts.privateOrigins().orElse(List.of()).stream()
                .map(origin -> WebUrl.parse(origin)
                        .filter(url -> url.target().equals("/"))
                        .orElseThrow(() -> new InvalidInput("expected origins such as http://hooks.internal:8080")
                                .in("COUNTERFOIL_ALERTS_PRIVATE_ORIGINS"))
                        .origin())
                .collect(Collectors.toSet());
        this.relay =
                smtp.url().map(url -> Relay.of(url, smtp.from().orElse(""))).orElse(null);
    }

    /** Refuses a destination that nothing could be sent to. */
    void admit(Wanted wanted) {
        WebUrl url = wanted.webhook();
        if (url == null && relay == null) {
            throw new InvalidInput(NO_RELAY).in("email");
        } else if (url != null && !mayTry(url)) {
            throw new InvalidInput(
                            "a webhook is https at a public address, unless the admin lists its origin in COUNTERFOIL_ALERTS_PRIVATE_ORIGINS")
                    .in("url");
        }
    }

    /** Where loopback is in reach, as in the demo, there is no network for plain http to cross. */
    private boolean mayTry(WebUrl url) {
        boolean loopback = url.host().equals("localhost")
                || url.address().filter(InetAddress::isLoopbackAddress).isPresent();
        return privateOrigins.contains(url.origin()) || (!outbound.refuses(url) && (url.tls() || loopback));
    }

    /** Blocks. Gives why it failed, in our own words; empty if it was taken. */
    Optional<String> send(Row destination, UUID messageId, Notice notice) {
        String email = destination.getString("email");
        return email == null ? call(destination, messageId, notice) : mail(email, notice);
    }

    private Optional<String> call(Row destination, UUID messageId, Notice notice) {
        WebUrl url = WebUrl.parse(destination.getString("url")).orElseThrow();
        if (!mayTry(url)) {
            return Optional.of("this origin is no longer allowed");
        }
        byte[] body = destination.getBoolean("slack") ? notice.slackBody() : notice.standardBody();
        Request request = Request.post(url, "application/json", body).until(any -> true);
        var secret = new WebhookSecret(destination.getString("secret"));
        for (var header :
                secret.headers(messageId.toString(), Instant.now(), body).entrySet()) {
            request = request.header(header.getKey(), header.getValue());
        }
        Outcome outcome = outbound.deliver(request, privateOrigins.contains(url.origin()))
                .await()
                .indefinitely();
        if (outcome instanceof Answer answer) {
            return answer.ok() ? Optional.empty() : Optional.of("the webhook answered HTTP " + answer.status());
        }
        return Optional.of(((Failure) outcome).detail());
    }

    private Optional<String> mail(String to, Notice notice) {
        if (relay == null) {
            return Optional.of(NO_RELAY);
        }
        try {
            relay.send(List.of(to), notice.title(), notice.text());
            return Optional.empty();
        } catch (SendFailedException refused) {
            return Optional.of("the mail relay refused the message or its recipient");
        } catch (MessagingException failure) {
            LOG.warnf("Cannot send mail through %s: %s", relay, failure.getMessage());
            return Optional.of("the mail relay could not be used; the server's log has the cause");
        }
    }
}
