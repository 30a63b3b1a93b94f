package dev.counterfoil.proxy.relay;

import dev.counterfoil.platform.worker.WorkConfig;
import dev.counterfoil.proxy.ProxyConfig;
import dev.counterfoil.proxy.calls.CallLog;
import dev.counterfoil.proxy.judge.Judge;
import dev.counterfoil.proxy.judge.Limits;
import dev.counterfoil.proxy.judge.Passage;
import dev.counterfoil.proxy.keys.Authority;
import dev.counterfoil.proxy.pay.Purchase;
import dev.counterfoil.proxy.pay.Till;
import dev.counterfoil.proxy.wire.Tunnel;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.PemTrustOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The proxy's port. It has event loops of its own, so that no framework measures or logs the URLs that pass. */
@Singleton
class Listener {
    private static final Logger LOG = Logger.getLogger(Listener.class);
    private static final int CONNECTIONS_A_HOST = 20_000;
    private static final int LARGEST_HEAD = 64 * 1024;

    /** Below the five seconds after which Node's servers hang up, perhaps just as a request is sent. */
    private static final int KEEP_ALIVE_SECONDS = 4;

    private final ProxyConfig config;
    private final Authority authority;
    private final Judge judge;
    private final Limits limits;
    private final CallLog log;
    private final Till till;
    private @Nullable Vertx vertx;

    Listener(ProxyConfig config, Authority authority, Judge judge, Limits limits, CallLog log, Till till) {
        this.till = till;
        this.config = config;
        this.authority = authority;
        this.judge = judge;
        this.limits = limits;
        this.log = log;
    }

    void start(@Observes StartupEvent event, WorkConfig work) throws GeneralSecurityException {
        if (config.port() < 0 || work.once()) {
            return;
        }
        int loops = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        HttpClientOptions upstream = upstreamOptions();
        vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(loops));
        await(vertx.deployVerticle(() -> new Loop(upstream), new DeploymentOptions().setInstances(loops)));
        LOG.infof("The proxy listens on %s port %d", config.host(), config.port());
    }

    void stop(@Observes ShutdownEvent event) {
        if (vertx != null) {
            await(vertx.close());
            log.close();
        }
    }

    /** One event loop's server, and its own connections to upstreams. */
    private final class Loop extends AbstractVerticle {
        private final HttpClientOptions upstream;

        Loop(HttpClientOptions upstream) {
            this.upstream = upstream;
        }

        @Override
        public void start(Promise<Void> started) {
            HttpClient client =
                    getVertx().createHttpClient(upstream, new PoolOptions().setHttp1MaxSize(CONNECTIONS_A_HOST));
            getVertx()
                    .createHttpServer(new HttpServerOptions()
                            .setHttp2ClearTextEnabled(false)
                            .setHandle100ContinueAutomatically(true)
                            .setTcpKeepAlive(true)
                            .setMaxInitialLineLength(LARGEST_HEAD / 4)
                            .setMaxHeaderSize(LARGEST_HEAD)
                            .setMaxChunkSize(LARGEST_HEAD))
                    .connectionHandler(connection -> Tunnel.offer(connection, authority))
                    .exceptionHandler(failure -> LOG.debug("A connection to the proxy failed", failure))
                    .requestHandler(request -> serve(new Passage(request, context), client))
                    .listen(config.port(), config.host())
                    .<Void>mapEmpty()
                    .onComplete(started);
        }
    }

    private void serve(Passage passage, HttpClient client) {
        HttpServerRequest request = passage.request;
        if (passage.prefixed() && request.uri().equals("/ca.crt")) {
            request.response()
                    .putHeader("content-type", "application/x-pem-file")
                    .end(authority.pem());
        } else if (passage.prefixed() && request.uri().equals("/healthz")) {
            request.response().end("ok\n");
        } else {
            if (!passage.body.whole() || passage.upgrades()) {
                request.pause();
            }
            judge.judge(passage)
                    .onComplete(
                            allowed -> new Relay(passage, limits, log, client, Purchase.of(till, passage)).start(),
                            refusal -> Refusals.send(passage, refusal));
        }
    }

    private HttpClientOptions upstreamOptions() throws GeneralSecurityException {
        var options = new HttpClientOptions()
                .setVerifyHost(true)
                .setDecompressionSupported(true)
                .setConnectTimeout(10_000)
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setTcpKeepAlive(true)
                .setMaxHeaderSize(LARGEST_HEAD)
                .setMaxChunkSize(LARGEST_HEAD);
        if (config.upstreamCa().isPresent()) {
            var trusted =
                    new PemTrustOptions().addCertPath(config.upstreamCa().get().toString());
            var usual = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            usual.init((KeyStore) null);
            for (X509Certificate root : ((X509TrustManager) usual.getTrustManagers()[0]).getAcceptedIssuers()) {
                trusted.addCertValue(Buffer.buffer(Authority.pem(root.getEncoded())));
            }
            options.setTrustOptions(trusted);
        }
        return options;
    }

    private static void await(Future<?> work) {
        work.toCompletionStage().toCompletableFuture().join();
    }
}
