package dev.counterfoil.devnet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;

/** An anvil process on a free loopback port, which does not outlive this JVM. */
final class Anvil {
    private static final String LISTENING = "Listening on ";

    /**
     * Without a limit anvil writes old states to disk. With one it keeps them in memory, where each grows with the
     * length of the chain.
     */
    private static final int STATES_KEPT = 128;

    private final Process process;
    private final URI url;

    private Anvil(Process process, URI url) {
        this.process = process;
        this.url = url;
    }

    static Anvil start(Instant genesis) {
        var command = new ProcessBuilder(
                Artifacts.anvil().toString(),
                "--host=127.0.0.1",
                "--port=0",
                "--no-cors",
                "--color=never",
                "--chain-id=" + Devnet.CHAIN_ID,
                "--hardfork=prague",
                "--timestamp=" + genesis.getEpochSecond(),
                "--prune-history=" + STATES_KEPT);
        try {
            Process process = command.redirectErrorStream(true).start();
            tieToThisJvm(process);
            URI url = awaitUrl(process);
            discardOutput(process);
            return new Anvil(process, url);
        } catch (IOException e) {
            throw new DevnetFailure("cannot run anvil: " + e.getMessage(), e);
        }
    }

    URI url() {
        return url;
    }

    /** Returns once the process is gone. The chain is only in its memory, so there is nothing to shut down gently. */
    void stop() {
        process.destroyForcibly().onExit().join();
    }

    /** A shutdown hook misses {@code kill -9}. This shell's input ends however the JVM does. */
    private static void tieToThisJvm(Process anvil) throws IOException {
        Process guard = new ProcessBuilder("sh", "-c", "trap '' INT HUP; read line; kill -9 " + anvil.pid()).start();
        var unused = anvil.onExit().thenRun(guard::destroyForcibly);
    }

    private static URI awaitUrl(Process anvil) throws IOException {
        var output = anvil.inputReader(UTF_8);
        var said = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(LISTENING)) {
                return URI.create("http://" + line.substring(LISTENING.length()).strip());
            }
            said.append('\n').append(line);
        }
        throw new DevnetFailure("anvil ended before it listened:" + said);
    }

    /** A full pipe would stop anvil at its next line of log. */
    private static void discardOutput(Process anvil) {
        var drain = new Thread(
                () -> {
                    try {
                        anvil.getInputStream().transferTo(OutputStream.nullOutputStream());
                    } catch (IOException expected) {
                        // Stopping the process closes the stream.
                    }
                },
                "anvil-output");
        drain.setDaemon(true);
        drain.start();
    }
}
