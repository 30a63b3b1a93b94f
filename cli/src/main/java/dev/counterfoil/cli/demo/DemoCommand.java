package dev.counterfoil.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.Credentials;
import dev.counterfoil.cli.client.DataFolder;
import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.cli.serve.Listener;
import dev.counterfoil.cli.serve.LogIdentity;
import dev.counterfoil.cli.serve.PassKey;
import dev.counterfoil.cli.serve.ProxySettings;
import dev.counterfoil.cli.serve.Server;
import dev.counterfoil.cli.serve.SignerSettings;
import dev.counterfoil.cli.serve.Supervisor;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.Database;
import dev.counterfoil.database.FolderLock;
import dev.counterfoil.database.PrivateFiles;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.DemoShop;
import dev.counterfoil.devnet.DemoStory;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.DevnetFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        sortOptions = false,
        description = "Run everything on a local chain with months of history, and print real answers.")
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}; 0 picks a free one.")
    int port = Listener.DEFAULT_PORT;

    @Option(names = "--data", paramLabel = "DIR", description = "Default: ~/.counterfoil-demo.")
    Path data = Environment.home().resolve(".counterfoil-demo");

    @Option(names = "--exit", description = "Stop after printing the answers.")
    boolean exit;

    @Override
    public Integer call() throws IOException {
        var folder = new DataFolder(data.toAbsolutePath().normalize());
        try (FolderLock run = DemoFolder.afresh(folder);
                var supervisor = new Supervisor()) {
            var listener = Listener.free("127.0.0.1", port, "--port");
            Terminal.note("Starting Postgres, and a local chain with 120 days of real transactions...");
            var story = supervisor.start(DemoStory::start);
            Database database = supervisor
                    .startPostgres(new DataFolder(run.folder()).postgres())
                    .join()
                    .database();
            database.migrate();
            DemoStory.Demo demo = story.join();

            Terminal.note("Starting the server, and indexing that history...");
            String node = Devnet.CHAIN_ID + "=" + demo.chain().url();
            var signer = Listener.free("127.0.0.1", 0, "--port");
            var settings = new HashMap<>(Map.ofEntries(
                    Map.entry("COUNTERFOIL_RPC", node),
                    Map.entry("COUNTERFOIL_INDEX_HISTORY_DAYS", "130"),
                    Map.entry("COUNTERFOIL_INDEX_REGISTRY", "true"),
                    Map.entry("COUNTERFOIL_INDEX_CENSUS", "true"),
                    Map.entry("COUNTERFOIL_PASS_ISSUER", "counterfoil-demo"),
                    Map.entry("COUNTERFOIL_OUTBOUND_REACH", "loopback"),
                    // All the story's documents are on one host, which is ours.
                    Map.entry("COUNTERFOIL_OUTBOUND_GAP", "PT0.02S")));
            var proxy = Listener.free("127.0.0.1", 0, "--port");
            settings.putAll(ProxySettings.in(run.folder(), proxy));
            settings.putAll(SignerSettings.forItsCallers(signer));
            settings.putAll(PassKey.in(run.folder()));
            settings.putAll(LogIdentity.in(run.folder(), false).settings());
            Server.start(
                            Server.Program.SERVER,
                            supervisor,
                            run.folder(),
                            listener,
                            database.allowLogin(ServiceRole.STANDALONE),
                            settings)
                    .run();
            DemoShop shop = supervisor.start(() -> new DemoShop(demo.chain())).join();
            var signing = SignerSettings.in(run.folder(), listener, node);
            signing.putAll(Map.of(
                    "COUNTERFOIL_SIGNER_FACILITATOR_URL",
                    shop.url(),
                    "COUNTERFOIL_SIGNER_FACILITATOR_AUTHORIZATION",
                    ""));
            Runnable awaitSigner = Server.start(
                    Server.Program.SIGNER,
                    supervisor,
                    run.folder(),
                    signer,
                    database.allowLogin(ServiceRole.SIGNER),
                    signing);
            String adminToken = database.createAdminToken("demo").text();
            var admin = new Api(listener.url(), adminToken);
            var credentials = new Credentials(listener.url(), adminToken, newOperator(admin, "demo"), signer.url());
            ObjectNode description = Json.MAPPER
                    .<ObjectNode>valueToTree(credentials)
                    .put("other_operator_token", newOperator(admin, "other"))
                    .put("rpc_url", demo.chain().url().toString())
                    .put("proxy_url", proxy.url())
                    .put("shop_url", shop.url())
                    .put("database_url", database.owner().text())
                    .setAll(Json.MAPPER.<ObjectNode>valueToTree(demo.cast()));

            var tour = new Tour(credentials, demo.cast());
            tour.awaitHistory(supervisor);
            var index = new IndexTour(admin, listener.url(), demo.cast().agents());
            index.runWorkers();
            tour.showAnswers();
            index.show();
            var passes = new PassTour(credentials.operator());
            passes.awaitPasses(supervisor, admin);
            passes.showAnswers();
            CanaryTour.show(admin, new Api(listener.url(), newOperator(admin, "canary-tour")), demo.chain());
            awaitSigner.run();
            PayTour.show(
                    new Api(listener.url(), newOperator(admin, "pay-tour")),
                    signer.url(),
                    proxy.url(),
                    shop,
                    demo.chain(),
                    supervisor);
            PrivateFiles.write(
                    folder.demoFile(),
                    Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(description));
            if (exit) {
                Terminal.say("Without --exit the demo stays up, for you to ask it more.");
            } else {
                tour.suggest(folder);
                stayUp(supervisor, demo.chain());
            }
            return 0;
        }
    }

    private static String newOperator(Api admin, String name) {
        return admin.post("/api/operators", Api.object().put("name", name))
                .path("token")
                .asText();
    }

    private static void stayUp(Supervisor supervisor, Devnet chain) {
        try {
            while (true) {
                supervisor.pause(Duration.ofSeconds(2));
                chain.blocks().head();
            }
        } catch (DevnetFailure e) {
            throw new Failure("the local chain died: " + e.getMessage());
        }
    }
}
