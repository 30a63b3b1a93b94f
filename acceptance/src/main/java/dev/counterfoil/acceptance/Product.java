package dev.counterfoil.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The built checkout, which the system property {@code counterfoil.home} names. */
public final class Product {
    private Product() {}

    public static Path home() {
        return Path.of(System.getProperty("counterfoil.home", ".")).toAbsolutePath();
    }

    /** Starts {@code ./counterfoil}, with this data folder in place of the user's own. */
    public static Child command(Path data, String... arguments) {
        return command(Map.of("COUNTERFOIL_DATA", data.toString()), arguments);
    }

    public static Child command(Map<String, String> environment, String... arguments) {
        return Child.start(
                arguments[0],
                environment,
                Stream.concat(Stream.of(home().resolve("counterfoil").toString()), Stream.of(arguments))
                        .toList());
    }

    public static Path newFolder(String name) {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(home().resolve("acceptance/target/folders")), name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
