package dev.counterfoil.signer.keys;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.signer.SignerConfig;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.web3j.crypto.ECKeyPair;

/** The folder of key files. Opening one is slow and large on purpose, so that is done once, and one at a time. */
@Singleton
@Startup
public class Keystore {
    private static final Logger LOG = Logger.getLogger(Keystore.class);
    private static final int SHORTEST_PASSPHRASE = 16;

    private final Path folder;
    private final String passphrase;
    private final Map<Address, Key> open = new ConcurrentHashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> new Thread(work, "keystore"));

    /** Refuses to start with a passphrase other than the folder's, under which new keys would be lost among the old. */
    Keystore(SignerConfig config) throws IOException {
        folder = Files.createDirectories(
                config.keystore(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        passphrase =
                Files.readString(config.passphraseFile()).lines().findFirst().orElse("");
        if (passphrase.length() < SHORTEST_PASSPHRASE) {
            throw new InvalidInput(
                            "the first line must be a passphrase of " + SHORTEST_PASSPHRASE + " characters or more")
                    .in(config.passphraseFile().toString());
        }
        try (var files = Files.newDirectoryStream(folder, "0x*.json")) {
            var each = files.iterator();
            if (each.hasNext()) {
                read(each.next());
            }
        }
    }

    /** Fails with a 503 problem if its file is missing or will not open. */
    public Uni<Key> key(Address address) {
        Key key = open.get(address);
        return key != null ? Uni.createFrom().item(key) : slowly(() -> load(address));
    }

    /** A new key, which is not kept yet. */
    public Key generate() {
        var random = new SecureRandom();
        return new Key(ECKeyPair.create(Stream.generate(() -> new BigInteger(256, random))
                .filter(KeyFile::isValid)
                .findFirst()
                .orElseThrow()));
    }

    /** The key in another wallet's file, which is not kept yet. */
    Uni<Key> imported(JsonNode file, String password) {
        return slowly(() -> {
            try {
                return KeyFile.open(Json.write(file), password);
            } catch (InvalidInput invalid) {
                throw invalid.in("keystore");
            }
        });
    }

    /** Ends once the key is on disk. Nobody may learn its address before. */
    public Uni<Key> keep(Key key) {
        return slowly(() -> {
            try {
                write(fileOf(key.address()), KeyFile.seal(key, passphrase));
            } catch (IOException e) {
                LOG.errorf("A key could not be written to %s: %s", folder, e);
                throw Code.UNAVAILABLE.because("the key could not be stored; the signer's log has the cause");
            }
            open.put(key.address(), key);
            return key;
        });
    }

    @PreDestroy
    void stop() {
        thread.shutdown();
    }

    private Key load(Address address) {
        try {
            if (!open.containsKey(address)) {
                read(fileOf(address));
            }
        } catch (IOException | InvalidInput e) {
            LOG.errorf("The key of %s cannot be read: %s", address, e);
        }
        Key key = open.get(address);
        if (key == null) {
            throw Code.UNAVAILABLE.because(
                    "this signer cannot open the key of " + address + "; restore its keystore file");
        }
        return key;
    }

    private void read(Path file) throws IOException {
        try {
            Key key = KeyFile.open(Files.readAllBytes(file), passphrase);
            open.put(key.address(), key);
        } catch (InvalidInput invalid) {
            throw invalid.in(file.toString());
        }
    }

    /** After a power cut the file is whole or absent. A temporary file's mode is 600. */
    private void write(Path file, byte[] sealed) throws IOException {
        Path draft = Files.write(Files.createTempFile(folder, ".draft", ""), sealed, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        try (var entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }

    private Path fileOf(Address address) {
        return folder.resolve(address.hex() + ".json");
    }

    private Uni<Key> slowly(Supplier<Key> work) {
        return Uni.createFrom().completionStage(() -> CompletableFuture.supplyAsync(work, thread));
    }
}
