package dev.counterfoil.acceptance.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Ledger;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Seller;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A chain, an indexer and a Gate, and any other service once a test asks for it. Each service
 * runs under its own role and behind its own front. Every test shares it, so none may count on being alone.
 */
final class World implements AutoCloseable {
    static final String ISSUER = "https://witness.example";

    static final String PASSPHRASE = "a passphrase for the test keystore";

    final SigningKey passKey = SigningKey.generate(new SecureRandom());
    final TestPostgres postgres = TestPostgres.start();
    final Devnet chain = Devnet.start();
    final String adminToken = postgres.adminToken();
    final int proxyPort = Product.freePort();
    final int signerPort = Product.freePort();
    final int sellerPort = Product.freePort();
    final Path keystore = Product.newFolder("keystore");
    final GreenMail smtp;

    private final Map<ServiceRole, RpcFront> nodes = new EnumMap<>(ServiceRole.class);
    private final Map<ServiceRole, Service> services = new EnumMap<>(ServiceRole.class);

    private Seller seller;

    private World() {
        chain.blocks().startTicking();
        var setup = new ServerSetup(Product.freePort(), "127.0.0.1", "smtp");
        setup.setServerStartupTimeout(Child.PATIENCE.toMillis());
        smtp = new GreenMail(setup);
        smtp.start();
        need(ServiceRole.INDEXER, ServiceRole.GATE);
    }

    /** Starts those that are not running, together, and waits until all are ready. */
    void need(ServiceRole... roles) {
        for (ServiceRole role : roles) {
            services.computeIfAbsent(
                    role,
                    absent -> replica(
                            role,
                            role == ServiceRole.SIGNER ? Map.of("QUARKUS_HTTP_PORT", "" + signerPort) : Map.of()));
        }
        for (ServiceRole role : roles) {
            services.get(role).awaitReady();
        }
    }

    Service service(ServiceRole role) {
        if (!services.containsKey(role)) {
            need(role);
        }
        return services.get(role);
    }

    /** The official x402 seller and facilitator. */
    Seller seller() {
        if (seller == null) {
            seller = Seller.start("x402-seller.mjs", sellerPort, chain);
        }
        return seller;
    }

    /** The node as that service sees it. */
    RpcFront node(ServiceRole role) {
        return nodes.computeIfAbsent(role, absent -> RpcFront.before(chain.url()));
    }

    /** Starts a further process of a service, which the caller awaits and closes. */
    Service replica(ServiceRole role, Map<String, String> settings) {
        var environment = new HashMap<>(settings);
        if (role == ServiceRole.PASS) {
            environment.putIfAbsent("COUNTERFOIL_PASS_KEY", new String(passKey.pem(), UTF_8));
            environment.put("COUNTERFOIL_PASS_ISSUER", ISSUER);
        }
        if (role == ServiceRole.CANARY) {
            environment.putIfAbsent("COUNTERFOIL_CANARY_INTERVAL", "PT1H");
            environment.put(
                    "COUNTERFOIL_SMTP_URL", "smtp://127.0.0.1:" + smtp.getSmtp().getPort());
            environment.put("COUNTERFOIL_SMTP_FROM", "alerts@witness.example");
        }
        if (role == ServiceRole.PROXY) {
            environment.put("COUNTERFOIL_PROXY_SIGNER_URL", "http://127.0.0.1:" + signerPort);
            environment.putIfAbsent("COUNTERFOIL_PROXY_KEY", "5e".repeat(32));
            environment.putIfAbsent("COUNTERFOIL_PROXY_PORT", "" + proxyPort);
            environment.put(
                    "COUNTERFOIL_PROXY_UPSTREAM_CA", Upstream.certificate().toString());
            environment.put(
                    "JDK_JAVA_OPTIONS",
                    "-XX:TieredStopAtLevel=1 -Xmx256m -XX:MaxDirectMemorySize=128m -XX:+ExitOnOutOfMemoryError");
        }
        if (role == ServiceRole.SIGNER) {
            environment.putIfAbsent(
                    "COUNTERFOIL_SIGNER_GATE_URL",
                    services.get(ServiceRole.GATE).url());
            environment.putIfAbsent("COUNTERFOIL_SIGNER_PASSPHRASE_FILE", World.fileOf(PASSPHRASE));
            environment.put("COUNTERFOIL_SIGNER_KEYSTORE", keystore.toString());
            environment.put("COUNTERFOIL_SIGNER_FACILITATOR_URL", "http://127.0.0.1:" + sellerPort + "/facilitator");
        }
        if (role == ServiceRole.LEDGER) {
            environment.putAll(Ledger.settings(Product.newFolder("log")));
        }
        environment.putIfAbsent("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        String module = role == ServiceRole.INDEXER ? "indexer" : role.name().toLowerCase(Locale.ROOT) + "-service";
        return Service.start(module, postgres.url(role), node(role).url().toString(), environment);
    }

    /** SIGKILL. The service starts again when it is next asked for. */
    void kill(ServiceRole role) {
        services.remove(role).process().kill();
    }

    @Override
    public void close() {
        services.values().forEach(Service::close);
        nodes.values().forEach(RpcFront::close);
        if (seller != null) {
            seller.close();
        }
        smtp.stop();
        chain.close();
        postgres.close();
    }

    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
            return parameter.getParameter().getType() == World.class;
        }

        @Override
        public World resolveParameter(ParameterContext parameter, ExtensionContext test) {
            return test.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(World.class, type -> new World(), World.class);
        }
    }

    static String fileOf(String text) {
        try {
            return Files.writeString(Product.newFolder("text").resolve("file"), text + "\n")
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
