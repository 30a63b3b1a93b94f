package dev.counterfoil.mail;

import dev.counterfoil.core.value.InvalidInput;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** An SMTP server that takes our mail. Only one on this machine is spoken to in clear. */
public final class Relay {
    private static final Pattern URL = Pattern.compile("smtps?://([^/@\\s:]+:[^/@\\s]*@)?[\\w.\\[\\]:-]+/?");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");
    private static final Pattern BARE_ADDRESS = Pattern.compile("[\\w.+'-]{1,64}@[A-Za-z0-9.-]{1,189}");

    private final URI server;
    private final InternetAddress from;

    private Relay(URI server, InternetAddress from) {
        this.server = server;
        this.from = from;
    }

    /** From the settings of the same names. No complaint repeats the URL, which may hold a password. */
    public static Relay of(String smtpUrl, String smtpFrom) {
        try {
            if (URL.matcher(smtpUrl).matches()) {
                return new Relay(new URI(smtpUrl).parseServerAuthority(), new InternetAddress(smtpFrom, true));
            }
            throw badUrl();
        } catch (URISyntaxException e) {
            throw badUrl();
        } catch (AddressException e) {
            throw new InvalidInput("expected an e-mail address").in("COUNTERFOIL_SMTP_FROM");
        }
    }

    private static InvalidInput badUrl() {
        return new InvalidInput(
                        "expected smtp://[USER:PASSWORD@]HOST[:PORT], or smtps://, with the password percent-encoded")
                .in("COUNTERFOIL_SMTP_URL");
    }

    /** Whether it is one address and nothing else. */
    public static boolean isAddress(String text) {
        return BARE_ADDRESS.matcher(text).matches();
    }

    /** Sends plain text, and gives the message's id once the relay has taken it. Blocks. */
    public String send(List<String> to, String subject, String text) throws MessagingException {
        String[] login = server.getUserInfo() == null
                ? new String[2]
                : server.getUserInfo().split(":", 2);
        Session session = Session.getInstance(settings());
        try (var transport = session.getTransport("smtp")) {
            var message = new MimeMessage(session);
            message.setFrom(from);
            message.setRecipients(Message.RecipientType.TO, InternetAddress.parse(String.join(",", to), true));
            message.setSubject(subject, "UTF-8");
            message.setText(text, "UTF-8");
            message.setHeader("Auto-Submitted", "auto-generated");
            message.saveChanges();
            transport.connect(server.getHost(), server.getPort(), login[0], login[1]);
            transport.sendMessage(message, message.getAllRecipients());
            return message.getMessageID();
        }
    }

    private Properties settings() {
        boolean implicit = server.getScheme().equals("smtps");
        boolean startTls = !implicit && !LOOPBACK.matcher(server.getHost()).matches();
        var settings = new Properties();
        BiConsumer<String, Object> set = (name, value) -> settings.setProperty("mail.smtp." + name, value.toString());
        set.accept("ssl.enable", implicit);
        set.accept("starttls.enable", startTls);
        set.accept("starttls.required", startTls);
        set.accept("ssl.checkserveridentity", true);
        set.accept("port", implicit ? 465 : 587);
        set.accept("connectiontimeout", 10_000);
        set.accept("timeout", 30_000);
        settings.setProperty("mail.from", from.getAddress());
        return settings;
    }

    @Override
    public String toString() {
        return server.getHost();
    }
}
