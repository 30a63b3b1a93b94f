package dev.counterfoil.cli.access;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.database.Database;
import dev.counterfoil.database.ServiceRole;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description =
                "Bring a database up to date. Each role whose COUNTERFOIL_<ROLE>_PASSWORD is set "
                        + "(GATE, INDEXER, WATCH, BLAST, PASS, CANARY, PROXY, SIGNER, LEDGER, STATUS, STANDALONE) can then log in with it.")
public final class MigrateCommand implements Runnable {
    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "postgresql://owner:password@host:port/database (default: COUNTERFOIL_DATABASE_URL).")
    String url = "";

    @Override
    public void run() {
        var database = new Database(Environment.database(url));
        Terminal.say("Applied " + database.migrate() + " migrations; " + database.owner() + " is up to date.");
        for (ServiceRole role : ServiceRole.values()) {
            String variable = "COUNTERFOIL_" + role + "_PASSWORD";
            Environment.get(variable)
                    .ifPresentOrElse(
                            password -> Terminal.say(
                                    database.allowLogin(role, password).user() + " can log in."),
                            () -> Terminal.say(role.sqlName() + " is unchanged: " + variable + " is not set."));
        }
    }
}
