package dev.counterfoil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** The Postgres programs that ship in our jars, unpacked once into the user's cache. */
record PostgresPrograms(Path home) {
    static PostgresPrograms unpacked() throws IOException {
        byte[] archive = archive();
        var checksum = new CRC32();
        checksum.update(archive);
        Path cache = cache();
        Path home = cache.resolve("postgres-%08x".formatted(checksum.getValue()));
        if (!Files.isDirectory(home)) {
            Path draft = Files.createTempDirectory(cache, "unpacking");
            try {
                unpack(archive, draft);
                Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                PrivateFiles.deleteTree(draft);
                // Unless another process has just unpacked the same.
                if (!Files.isDirectory(home)) {
                    throw e;
                }
            }
        }
        return new PostgresPrograms(home);
    }

    /** Runs a program to its end. If it fails, the exception holds what it printed. */
    void run(Path folder, String program, String... arguments) throws IOException {
        var command = new ArrayList<String>();
        if (new UnixSystem().getUid() == 0) {
            // Postgres refuses root. In a user namespace it has no privileges, yet still owns root's files.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.startsWith("COUNTERFOIL_"));
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output.strip());
        }
    }

    private static Path cache() throws IOException {
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return PrivateFiles.folder(
                Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"), "counterfoil"));
    }

    private static byte[] archive() throws IOException {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace("mac os x", "darwin");
        String processor =
                System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm_64");
        // The one macOS archive holds programs for both processors.
        String name = "/postgres-" + system + "-" + (system.equals("darwin") ? "x86_64" : processor) + ".txz";
        try (InputStream in = PostgresPrograms.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new DatabaseException(
                        "there is no embedded Postgres for " + system + " on " + processor + "; use --database URL");
            }
            return in.readAllBytes();
        }
    }

    private static void unpack(byte[] archive, Path into) throws IOException {
        try (var tar = new TarArchiveInputStream(new XZInputStream(new ByteArrayInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = entry.resolveIn(into);
                Files.createDirectories(entry.isDirectory() ? path : Objects.requireNonNull(path.getParent()));
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.write(path, tar.readAllBytes(), StandardOpenOption.CREATE_NEW);
                    path.toFile().setExecutable((entry.getMode() & 0100) != 0);
                }
            }
        }
    }
}
