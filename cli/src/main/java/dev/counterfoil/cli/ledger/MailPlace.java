package dev.counterfoil.cli.ledger;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.value.InvalidInput;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** Other people's mailboxes. What was sent cannot be read back from here; its recipients give it to {@code audit}. */
record MailPlace(URI server, String from, List<String> to) implements Place {
    private static final Pattern CHECKPOINT = Pattern.compile("(?m)^\\S+\n\\d+\n\\S{44}\n\n(?:\u2014 \\S+ \\S+\n)+");

    static MailPlace through(String smtpUrl, String from, List<String> to) {
        if (!smtpUrl.matches("smtps?://([^/@\\s:]+:[^/@\\s]*@)?[\\w.\\[\\]:-]+/?")) {
            throw new InvalidInput("expected smtp://[USER:PASSWORD@]HOST[:PORT], or smtps://")
                    .in("COUNTERFOIL_SMTP_URL");
        }
        return new MailPlace(URI.create(smtpUrl), from, to);
    }

    /** The checkpoints in a file: one saved as it is, or a saved message, or text pasted from one. */
    static List<Anchor> inFile(Path file) throws IOException {
        String text = TextFile.read(file);
        if (text.contains("\nMIME-Version:")) {
            try (var saved = Files.newInputStream(file)) {
                text = String.valueOf(new MimeMessage(null, saved).getContent()).replace("\r\n", "\n");
            } catch (MessagingException e) {
                throw new InvalidInput("it cannot be read as an e-mail message").in(file.toString());
            }
        }
        List<Anchor> found = CHECKPOINT
                .matcher(text + "\n")
                .results()
                .map(note -> new Anchor(file.toString(), new Note(note.group())))
                .toList();
        if (found.isEmpty()) {
            throw new InvalidInput("it holds no signed checkpoint").in(file.toString());
        }
        return found;
    }

    @Override
    public String kind() {
        return "mail";
    }

    @Override
    public List<Anchor> read(String origin) {
        return List.of();
    }

    @Override
    public Anchor put(Note checkpoint) throws IOException {
        Checkpoint tree = Checkpoint.unchecked(checkpoint);
        String[] login = server.getUserInfo() == null
                ? new String[2]
                : server.getUserInfo().split(":", 2);
        Session session = Session.getInstance(settings());
        try (var transport = session.getTransport("smtp")) {
            var message = new MimeMessage(session);
            message.setFrom(new InternetAddress(from, true));
            message.setRecipients(Message.RecipientType.TO, InternetAddress.parse(String.join(",", to), true));
            message.setSubject("Checkpoint of " + tree.origin() + " at " + tree.size() + " entries", "UTF-8");
            message.setText(
                    "Keep this message. `counterfoil audit --checkpoint FILE` holds the log to it.\n\n"
                            + checkpoint.signed(),
                    "UTF-8");
            message.saveChanges();
            transport.connect(server.getHost(), server.getPort(), login[0], login[1]);
            transport.sendMessage(message, message.getAllRecipients());
            return new Anchor("e-mail " + message.getMessageID() + " to " + String.join(", ", to), checkpoint);
        } catch (MessagingException failure) {
            throw new Failure("cannot send mail through " + server.getHost() + ": " + failure.getMessage());
        }
    }

    /** Only a relay on this machine is spoken to in clear. */
    private Properties settings() throws IOException {
        boolean implicit = server.getScheme().equals("smtps");
        boolean startTls = !implicit && !InetAddress.getByName(server.getHost()).isLoopbackAddress();
        var settings = new Properties();
        Map.of(
                        "ssl.enable",
                        implicit,
                        "starttls.enable",
                        startTls,
                        "starttls.required",
                        startTls,
                        "ssl.checkserveridentity",
                        true,
                        "port",
                        implicit ? 465 : 587,
                        "connectiontimeout",
                        30_000,
                        "timeout",
                        60_000)
                .forEach((name, value) -> settings.setProperty("mail.smtp." + name, value.toString()));
        settings.setProperty("mail.from", from);
        return settings;
    }
}
