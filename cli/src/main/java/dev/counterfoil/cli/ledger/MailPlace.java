package dev.counterfoil.cli.ledger;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.mail.Relay;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Other people's mailboxes. What was sent cannot be read back from here; its recipients give it to {@code audit}. */
record MailPlace(Relay relay, List<String> to) implements Place {
    private static final Pattern CHECKPOINT = Pattern.compile("(?m)^\\S+\n\\d+\n\\S{44}\n\n(?:\u2014 \\S+ \\S+\n)+");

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
    public Anchor put(Note checkpoint) {
        Checkpoint tree = Checkpoint.unchecked(checkpoint);
        try {
            String id = relay.send(
                    to,
                    "Checkpoint of " + tree.origin() + " at " + tree.size() + " entries",
                    "Keep this message. `counterfoil audit --checkpoint FILE` holds the log to it.\n\n"
                            + checkpoint.signed());
            return new Anchor("e-mail " + id + " to " + String.join(", ", to), checkpoint);
        } catch (MessagingException failure) {
            throw new Failure("cannot send mail through " + relay + ": " + failure.getMessage());
        }
    }
}
