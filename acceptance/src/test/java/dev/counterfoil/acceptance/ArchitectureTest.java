package dev.counterfoil.acceptance;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    /** Found by name, so that a new service is held to the rules without anyone remembering to add it. */
    static List<Path> services() throws IOException {
        return list(Product.home()).stream()
                .filter(module -> module.getFileName().toString().matches("indexer|.*-service"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("services")
    void nothingButStandaloneImportsAService(Path service) throws IOException {
        Set<String> own = compiled(service).stream().map(JavaClass::getName).collect(Collectors.toSet());
        assertThat(own).isNotEmpty();
        Path[] others = Stream.of(services(), list(Product.home().resolve("libs")), List.of(module("cli")))
                .flatMap(List::stream)
                .filter(module -> !module.equals(service))
                .toArray(Path[]::new);
        noClasses()
                .should()
                .dependOnClassesThat(describe("are in " + service, type -> own.contains(type.getName())))
                .check(compiled(others));
    }

    @ParameterizedTest
    @MethodSource("services")
    void aServiceShipsNeitherTheMigratorNorJdbc(Path service) throws IOException {
        assertThat(list(service.resolve("target/quarkus-app/lib/main")))
                .map(jar -> jar.getFileName().toString())
                .isNotEmpty()
                .noneMatch(jar -> jar.matches(".*(counterfoil-database|flyway|org\\.postgresql).*"));
    }

    @ParameterizedTest
    @MethodSource("services")
    void aServiceHasNoProviderThatWouldActOnItsNeighboursInStandalone(Path service) {
        JavaClasses classes = compiled(service);
        noClasses().should().beAnnotatedWith("jakarta.ws.rs.ext.Provider").check(classes);
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .areNotAnnotatedWith("jakarta.ws.rs.Path")
                .should()
                .beAnnotatedWith("org.jboss.resteasy.reactive.server.ServerExceptionMapper")
                .orShould()
                .beAnnotatedWith("org.jboss.resteasy.reactive.server.ServerRequestFilter")
                .orShould()
                .beAnnotatedWith("org.jboss.resteasy.reactive.server.ServerResponseFilter")
                .allowEmptyShould(true)
                .check(classes);
    }

    @ParameterizedTest
    @MethodSource("services")
    void aServiceSetsNothingButCounterfoilSettings(Path service) throws IOException {
        var settings = new Properties();
        for (String name : List.of("application.properties", "META-INF/microprofile-config.properties")) {
            Path file = service.resolve("src/main/resources").resolve(name);
            if (Files.exists(file)) {
                try (var reader = Files.newBufferedReader(file)) {
                    settings.load(reader);
                }
            }
        }
        assertThat(settings.stringPropertyNames()).allMatch(name -> name.matches("(%[\\w,]+\\.)?counterfoil\\..*"));
    }

    @Test
    void coreUsesNoFramework() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.counterfoil.core..",
                        "java..",
                        "com.fasterxml.jackson..",
                        "org.bouncycastle..",
                        "org.jspecify..")
                .check(compiled(module("libs/core")));
    }

    @Test
    void coreDoesNoInputOrOutputAndHasNoClock() {
        JavaClasses core = compiled(module("libs/core"));
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.(file|channels)\\..*|sql\\..*|net\\.(?!URI|URLEncoder|IDN|Inet[46]?Address|UnknownHost).*|io\\.(\\w*File\\w*|Console)"
                                + "|lang\\.(Process\\w*|Thread|Runtime)|time\\.(Clock|InstantSource)|util\\.(Date|Calendar))")
                .check(core);
        noClasses()
                .should()
                .accessTargetWhere(describe("it reads the clock or the environment", access -> access.getTarget()
                        .getFullName()
                        .matches("java\\.time\\.\\w+\\.now\\(.*|java\\.lang\\.System\\.(?!arraycopy).*")))
                .check(core);
    }

    private static Path module(String name) {
        return Product.home().resolve(name);
    }

    private static JavaClasses compiled(Path... modules) {
        return new ClassFileImporter()
                .importPaths(Stream.of(modules)
                        .map(module -> module.resolve("target/classes"))
                        .toList());
    }

    private static List<Path> list(Path folder) throws IOException {
        try (var entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }
}
