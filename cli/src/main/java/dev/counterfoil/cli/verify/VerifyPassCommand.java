package dev.counterfoil.cli.verify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.pass.Checks;
import dev.counterfoil.core.pass.Examination;
import dev.counterfoil.core.pass.Examination.Outcome;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.pass.Revocations;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.Rejected;
import dev.counterfoil.core.value.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pass", sortOptions = false, description = "Check an Agent Pass against its issuer's keys, offline.")
final class VerifyPassCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The answer of /api/pass, or its jws alone; - reads stdin.")
    Path file = Path.of("");

    @Option(names = "--keys", paramLabel = "FILE", required = true, description = "/.well-known/afg-pass-keys.json")
    Path keysFile = Path.of("");

    @Option(names = "--revocations", paramLabel = "FILE", description = "The answer of /api/pass/revocations.")
    @Nullable
    Path revocationsFile;

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        Instant now = Instant.now();
        Saved saved = Saved.read(file);
        KeySet keys = Saved.read(keysFile).keys();
        Revocations list = revocationsFile == null ? null : revocations(Saved.read(revocationsFile), keys);
        Examination found = saved.jws()
                .map(jws -> Examination.of(jws, keys, list, now))
                .orElse(new Examination(Outcome.UNSIGNED, "it is not signed", null));
        // The answer's other fields are not signed, so they can count only against the Pass.
        if (found.outcome() == Outcome.HOLDS && saved.json().path("revoked").asBoolean()) {
            found = new Examination(Outcome.REVOKED, "the answer that it came in says it is revoked", found.pass());
        }
        boolean holds = found.outcome() == Outcome.HOLDS;
        List<String> notes = holds ? notes(list, now) : List.of();
        if (json) {
            ObjectNode result = Json.MAPPER.<ObjectNode>valueToTree(found).put("holds", holds);
            Terminal.json(result.set("notes", Json.MAPPER.valueToTree(notes)));
        } else {
            Terminal.say((holds ? "The Pass holds: " : "The Pass does not hold: ") + found.detail() + ".");
            Optional.ofNullable(found.pass()).ifPresent(VerifyPassCommand::describe);
            notes.forEach(Terminal::say);
        }
        return holds ? 0 : Counterfoil.DOES_NOT_HOLD;
    }

    private static Revocations revocations(Saved saved, KeySet keys) {
        try {
            return saved.jws()
                    .orElseThrow(() -> saved.complaint("this revocation list is not signed"))
                    .open(Revocations.TYPE, keys, Revocations.class);
        } catch (Rejected rejected) {
            throw saved.complaint("this revocation list " + rejected.getMessage());
        }
    }

    private static List<String> notes(@Nullable Revocations list, Instant now) {
        if (list == null) {
            return List.of("No revocation list was given, so it may have been revoked. Add --revocations FILE.");
        }
        Instant checked = Instant.ofEpochSecond(list.checkedAt());
        return Checks.isStale(checked, Revocations.OLD_AFTER, now)
                ? List.of("The revocation list is old: it shows no revocation after " + checked + ". Fetch it again.")
                : List.of();
    }

    private static void describe(Pass pass) {
        Pass.Registration registration = pass.registration();
        Terminal.say("  issuer   " + pass.iss());
        Terminal.say("  agent    "
                + (registration == null
                        ? pass.sub() + ", with no registration; nobody has shown control of its wallets"
                        : "registration " + registration.id() + ", owned by " + registration.owner()));
        Terminal.say(
                "  wallets  " + Terminal.text(Json.MAPPER.valueToTree(pass.wallets())) + " on chain " + pass.chain());
        Terminal.say("  expires  " + pass.expiresAt());
        pass.checks().forEach(check -> Terminal.say("  " + check.outcome() + ": " + check.detail()));
    }
}
