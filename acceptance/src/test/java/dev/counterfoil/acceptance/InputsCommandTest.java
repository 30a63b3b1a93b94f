package dev.counterfoil.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command needs no server. The manual's examples are run as they are printed there. */
class InputsCommandTest {
    @TempDir
    Path folder;

    /** The fenced block of the manual's page that holds these words. */
    private static String fromManual(String words) throws IOException {
        return Pattern.compile("(?s)```\\w*\n(.*?)```")
                .matcher(Files.readString(Product.home().resolve("docs/inputs.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(words))
                .findFirst()
                .orElseThrow();
    }

    /** Runs a script in a folder that has the command and the examples where a checkout has them. */
    private Child shell(String script, int exitCode) {
        String prelude = "set -e; cd \"$1\"; ln -s \"$2/counterfoil\" \"$2/docs\" .; trap 'rm counterfoil docs' EXIT\n";
        try (Child child = Child.start(
                "inputs",
                Map.of(),
                List.of(
                        "sh",
                        "-c",
                        prelude + script,
                        "sh",
                        folder.toString(),
                        Product.home().toString()))) {
            assertThat(child.exitCode()).as("%s", child).isEqualTo(exitCode);
            return child;
        }
    }

    @Test
    void theExamplePrintsTheTableInTheManual() throws IOException {
        assertThat(shell("./counterfoil inputs docs/examples/inputs.csv --require ETH/USD --require rainfall", 0)
                        .out())
                .isEqualTo(fromManual("ALLOW"));
    }

    @Test
    void aBlockExitsWithFourAndSaysWhy() {
        assertThat(shell("sed s/3510/4000/ docs/examples/inputs.csv | ./counterfoil inputs - --require wind", 4)
                        .out())
                .contains("ETH/USD  FAILS: 1 source is accepted", "centre 4000", "wind  FAILS: It is required")
                .endsWith("BLOCK  Signals that pass: 1 of 3.\n");
    }

    @Test
    void badInputExitsWithTwoAndPrintsNoResult() {
        Child refused = shell("sed s/3510/NaN/ docs/examples/inputs.csv | ./counterfoil inputs -", 2);

        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).contains("line 3, column value, 'NaN'");
        assertThat(shell("./counterfoil inputs absent.csv", 2).err()).contains("absent.csv: there is no such file");
    }

    @Test
    void aFilePastTheLimitIsRefusedByItsSize() throws IOException {
        try (var sparse = new RandomAccessFile(folder.resolve("huge.csv").toFile(), "rw")) {
            sparse.setLength(3L << 30);
        }
        assertThat(shell("JDK_JAVA_OPTIONS=-Xmx32m ./counterfoil inputs huge.csv", 2)
                        .err())
                .contains("larger than the limit of 268435456 bytes");
    }

    @Test
    void aSourceCanSignWithNodeAsTheManualShows() throws IOException {
        Files.writeString(folder.resolve("sign.mjs"), fromManual("node:crypto"));
        String keys = """
                node -e 'const pair = crypto.generateKeyPairSync("ed25519", {
                  privateKeyEncoding: {type: "pkcs8", format: "pem"}, publicKeyEncoding: {type: "spki", format: "pem"}});
                  fs.writeFileSync("kraken.pem", pair.privateKey);
                  fs.writeFileSync("rules.json", JSON.stringify({keys: {kraken: pair.publicKey},
                    signals: [{signal: "ETH/USD", max_age_seconds: 600, tolerance_pct: 1, quorum: 1}]}))'
                """;

        assertThat(shell(keys + "node sign.mjs | ./counterfoil inputs - --rules rules.json", 0)
                        .out())
                .contains("1 accepted");
    }

    @Test
    @org.junit.jupiter.api.Tag("full")
    void aSourceCanSignWithOpensslAsTheManualShows() throws IOException {
        assertThat(shell(fromManual("openssl pkeyutl"), 0).out()).contains("1 accepted");
        assertThat(shell("sed s/3510.5/3510.6/ signed.csv | ./counterfoil inputs - --rules rules.json", 4)
                        .out())
                .contains("bad_signature");
    }
}
