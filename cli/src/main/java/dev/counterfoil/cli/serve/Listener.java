package dev.counterfoil.cli.serve;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.value.InvalidInput;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Where the server will listen. */
public record Listener(InetAddress host, int port) {
    public static final int DEFAULT_PORT = 8402;

    // The server of a command that was just killed needs a moment to notice, and to let go of the port.
    private static final Duration HANDOVER = Duration.ofSeconds(3);

    /** Checks that the port can be had before anything slow starts. Port 0 picks a free one. */
    public static Listener free(String host, int port, String option) {
        if (port < 0 || port > 65535) {
            throw new InvalidInput("expected 0 to 65535").in(option);
        }
        Instant deadline = Instant.now().plus(HANDOVER);
        while (true) {
            try (var socket = new ServerSocket(port, 1, InetAddress.getByName(host))) {
                return new Listener(socket.getInetAddress(), socket.getLocalPort());
            } catch (UnknownHostException e) {
                throw new InvalidInput("expected an address of this machine, or 0.0.0.0").in("--host");
            } catch (IOException e) {
                if (Instant.now().isAfter(deadline)) {
                    throw new Failure("cannot listen on %s port %d (%s); choose another with %s"
                            .formatted(host, port, e.getMessage(), option));
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
    }

    /** How a program on this machine reaches it. */
    public String url() {
        if (host.isAnyLocalAddress()) {
            return "http://127.0.0.1:" + port;
        }
        String address = host.getHostAddress();
        return "http://" + (host instanceof Inet6Address ? "[" + address + "]" : address) + ":" + port;
    }
}
