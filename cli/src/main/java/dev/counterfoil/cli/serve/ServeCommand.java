package dev.counterfoil.cli.serve;

import dev.counterfoil.cli.client.Credentials;
import dev.counterfoil.cli.client.DataFolder;
import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.Database;
import dev.counterfoil.database.FolderLock;
import dev.counterfoil.database.PrivateFiles;
import dev.counterfoil.database.ServiceRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        sortOptions = false,
        description = "Run every service against your own nodes.",
        footer = {"", "Example:", "  counterfoil serve --rpc https://your-node.example --signer-port 8403"})
public final class ServeCommand implements Callable<Integer> {
    @Option(
            names = "--rpc",
            paramLabel = "URL",
            arity = "1..*",
            description = "A node for each chain, as URL or CHAIN_ID=URL (default: COUNTERFOIL_RPC).")
    List<String> rpc = new ArrayList<>();

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}; 0 picks a free one.")
    int port = Listener.DEFAULT_PORT;

    @Option(
            names = "--proxy-port",
            paramLabel = "N",
            description = "Also run the proxy, on this port; 0 picks a free one.")
    @Nullable
    Integer proxyPort;

    @Option(
            names = "--signer-port",
            paramLabel = "N",
            description = "Also run the signer, as a process of its own on this port; 0 picks a free one.")
    @Nullable
    Integer signerPort;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Default: ${DEFAULT-VALUE}.")
    String host = "127.0.0.1";

    @Option(names = "--data", paramLabel = "DIR", description = "Default: COUNTERFOIL_DATA or ~/.counterfoil.")
    @Nullable
    Path data;

    @Option(
            names = "--database",
            paramLabel = "URL",
            arity = "0..1",
            description = "Migrate and use this Postgres (or COUNTERFOIL_DATABASE_URL), not the embedded one.")
    @Nullable
    String databaseUrl;

    @Option(names = "--census", description = "Track every wallet that is bound to a registration.")
    boolean census;

    @Option(names = "--once", description = "Bring the index up to date and exit, for cron. Nothing is served.")
    boolean once;

    @Option(names = "--no-registry", description = "Do not index the ERC-8004 registries.")
    boolean noRegistry;

    @Option(
            names = "--new-origin",
            description = "Give the log a new name, as a database restored from a backup needs. Use it once.")
    boolean newOrigin;

    @Option(names = "--no-anonymous", description = "Refuse callers without a token.")
    boolean noAnonymous;

    @Override
    public Integer call() throws IOException {
        if (once && newOrigin) {
            throw new InvalidInput("give the log its new origin with a run that is not --once");
        } else if (census && noRegistry) {
            throw new InvalidInput("a census needs the registry; drop --census or --no-registry");
        }
        List<Nodes.Node> nodes = nodes();
        Optional<Database> external =
                Optional.ofNullable(databaseUrl).map(Environment::database).map(Database::new);
        DataFolder folder = DataFolder.chosen(data);
        if (Files.exists(folder.demoRun())) {
            throw new InvalidInput(folder.path() + " holds a demo; choose another folder with --data");
        }
        try (var lock = FolderLock.take(folder.path());
                var supervisor = new Supervisor()) {
            var listener = Listener.free(host, once ? 0 : port, "--port");
            String identified = Nodes.identify(nodes, folder.nodesFile());
            var settings = settings(identified);
            settings.putAll(PassKey.givenOrIn(lock.folder()));
            Listener proxy = proxyPort == null || once ? null : Listener.free(host, proxyPort, "--proxy-port");
            settings.putAll(ProxySettings.givenOrIn(lock.folder(), proxy));
            Listener signer = signerPort == null || once ? null : Listener.free(host, signerPort, "--signer-port");
            if (signer != null) {
                settings.putAll(SignerSettings.forItsCallers(signer));
            }
            var log = LogIdentity.in(lock.folder(), newOrigin);
            settings.putAll(log.lastingSettings());
            Terminal.note("Starting, with data in " + lock.folder());
            Database database = external.orElseGet(
                    () -> supervisor.startPostgres(folder.postgres()).join().database());
            database.migrate();
            if (once) {
                Server.runOnce(supervisor, lock.folder(), database.allowLogin(ServiceRole.STANDALONE), settings);
                Terminal.say("The index is up to date.");
                return 0;
            }
            Server.start(
                            Server.Program.SERVER,
                            supervisor,
                            lock.folder(),
                            listener,
                            database.allowLogin(ServiceRole.STANDALONE),
                            settings)
                    .run();
            log.keep();
            if (signer != null) {
                var own = SignerSettings.givenOrIn(lock.folder(), listener, identified);
                if (noAnonymous) {
                    own.put("COUNTERFOIL_ANONYMOUS_ENABLED", "false");
                }
                Server.start(
                                Server.Program.SIGNER,
                                supervisor,
                                lock.folder(),
                                signer,
                                database.allowLogin(ServiceRole.SIGNER),
                                own)
                        .run();
            }
            Credentials credentials = FirstTokens.keptOrMade(folder.credentials(), database, listener.url())
                    .withSigner(signer == null ? null : signer.url());
            PrivateFiles.write(folder.credentialsFile(), Json.write(credentials));

            Terminal.say("Counterfoil is ready at " + listener.url() + "; its tokens are in " + folder.credentialsFile()
                    + ". Ctrl-C stops it.");
            if (proxy != null) {
                Terminal.say("The proxy is at " + proxy.url() + ".");
            }
            if (signer != null) {
                Terminal.say("The signer is at " + signer.url()
                        + ". Back up its keystore and passphrase: they are the money.");
            }
            var progress = new Progress(credentials.admin());
            progress.report();
            suggest(lock.folder());
            while (true) {
                supervisor.pause(Progress.INTERVAL);
                progress.report();
            }
        }
    }

    private List<Nodes.Node> nodes() {
        Stream<String> given = rpc.isEmpty() ? Environment.get("COUNTERFOIL_RPC").stream() : rpc.stream();
        List<Nodes.Node> nodes = given.flatMap(list -> Stream.of(list.split(",")))
                .map(text -> Nodes.Node.parse(text.strip()))
                .toList();
        if (nodes.isEmpty()) {
            throw new InvalidInput("give --rpc URL: there is no default node. `" + Terminal.command("demo")
                    + "` runs on a local chain");
        }
        return nodes;
    }

    private Map<String, String> settings(String nodes) {
        var settings = new HashMap<>(Map.of("COUNTERFOIL_RPC", nodes));
        if (census) {
            settings.put("COUNTERFOIL_INDEX_CENSUS", "true");
        }
        if (noRegistry) {
            settings.put("COUNTERFOIL_INDEX_REGISTRY", "false");
        }
        if (noAnonymous) {
            settings.put("COUNTERFOIL_ANONYMOUS_ENABLED", "false");
        }
        return settings;
    }

    private void suggest(Path folder) {
        Terminal.say("");
        Terminal.say("Next, in another terminal, with your agent's wallet and an address it might pay:");
        boolean usualFolder =
                data == null && Environment.get("COUNTERFOIL_DATA").isEmpty();
        for (String words : List.of(
                "agent enrol shopper --wallet 0xWALLET",
                "policy put daily --budget 50 --period P1D --agent shopper",
                "check shopper 0xPAYEE 0.05")) {
            Terminal.say("  " + (usualFolder ? Terminal.command(words) : Terminal.command(words, folder)));
        }
    }
}
