package dev.counterfoil.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in an empty checkout, with stand-ins for the programs it calls. */
class LauncherTest {
    @TempDir
    Path temp;

    Path checkout;
    Path bin;

    @BeforeEach
    void layOut() throws IOException {
        checkout = temp.resolve("my checkout");
        for (String module :
                "cli clients/java devnet libs/core libs/schema libs/database libs/mail standalone indexer gate-service"
                        .split(" ", -1)) {
            Files.createDirectories(checkout.resolve(module + "/src/main"));
            Files.createDirectories(checkout.resolve(module + "/target"));
        }
        Files.createFile(checkout.resolve("pom.xml"));
        Files.copy(
                Product.home().resolve("counterfoil"),
                checkout.resolve("counterfoil"),
                StandardCopyOption.COPY_ATTRIBUTES);
        bin = Files.createDirectory(temp.resolve("bin"));
        for (String tool : "dirname readlink sed head sort find mkdir ln rm tail touch".split(" ", -1)) {
            Path real = Stream.of(System.getenv("PATH").split(":"))
                    .map(folder -> Path.of(folder, tool))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow();
            program(tool, "exec '" + real + "' \"$@\"");
        }
        Files.createSymbolicLink(bin.resolve("link"), Path.of("../my checkout/counterfoil"));
        program("java", "if [ $1 = -version ]; then echo 'openjdk version \"25\" 2025-09-16' >&2; else echo ran; fi");
        program("javac", "echo javac 25");
        program("node", "echo v20.20.2");
        program("mvn", """
                echo Apache Maven 3.10.1
                case $* in *-pl\\ cli*) touch cli/target/counterfoil-cli.jar; esac
                case $* in *standalone*) touch standalone/target/quarkus-artifact.properties; esac""");
    }

    @Test
    void itBuildsOnlyWhatIsNeededAndStaleAndKeepsStdoutClean() throws IOException {
        Child first = launch("check");
        assertThat(first.out()).isEqualTo("ran\n");
        assertThat(first.err()).contains("Building cli;");
        assertThat(launch("serve").err()).contains("Building standalone;");
        assertThat(launch("serve").err()).isEmpty();

        Path source = Files.createFile(checkout.resolve("gate-service/src/main/New.java"));
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(launch("check").err()).isEmpty();
        assertThat(launch("serve").err()).contains("Building standalone;");
    }

    @Test
    void aMissingOrOldPrerequisiteIsNamed() throws IOException {
        Files.delete(bin.resolve("node"));
        assertThat(launch("demo").err()).contains("Node 20 or newer is needed, and node was not found");
        assertThat(launch("serve").exitCode()).isZero();
        program("mvn", "echo Apache Maven 3.6.3");
        assertThat(launch("demo").err()).contains("Maven 3.8 or newer is needed, and mvn is version 3.6");
        program("java", "echo 'openjdk version \"11.0.2\"' >&2");
        Child old = launch("demo");
        assertThat(old.err()).contains("a JDK 17 or newer is needed, and java is version 11");
        assertThat(old.exitCode()).isEqualTo(1);
    }

    @Test
    void aFailedBuildShowsItsEndAndRunsNothing() throws IOException {
        program("mvn", "echo Apache Maven 3.9.9; [ $1 = --version ] || { echo it broke; exit 1; }");
        Child failed = launch("check");
        assertThat(failed.exitCode()).isEqualTo(1);
        assertThat(failed.err()).contains("it broke", "the build failed");
        assertThat(failed.out()).isEmpty();
    }

    private void program(String name, String script) throws IOException {
        Files.writeString(bin.resolve(name), "#!/bin/sh\n" + script + "\n")
                .toFile()
                .setExecutable(true);
    }

    private Child launch(String command) {
        Child child = Child.start(
                "launcher",
                Map.of("PATH", bin.toString(), "JAVA_HOME", ""),
                List.of(bin.resolve("link").toString(), command));
        child.exitCode();
        return child;
    }
}
