package dev.counterfoil.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.SecureRandom;
import java.security.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MerkleTest {
    private static JsonNode vectors(String file) throws IOException {
        Path path = Path.of(System.getProperty("counterfoil.home"), "../shared/data/merkle", file);
        assumeTrue(Files.exists(path));
        return Json.MAPPER.readTree(path.toFile());
    }

    private static byte[] bytes(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }

    private static List<byte[]> proof(JsonNode each) {
        return each.path("proof").valueStream().map(MerkleTest::bytes).toList();
    }

    @Test
    void everyPublicProofIsAcceptedOrRejectedAsItShouldBe() throws IOException {
        JsonNode vectors = vectors("rfc6962-vectors.json");

        assertThat(vectors.path("inclusion")).hasSize(98).allSatisfy(each -> assertThat(Merkle.includes(
                        bytes(each.path("root")),
                        each.path("treeSize").asLong(),
                        each.path("leafIdx").asLong(),
                        bytes(each.path("leafHash")),
                        proof(each)))
                .isNotEqualTo(each.path("wantErr").asBoolean()));
        assertThat(vectors.path("consistency")).hasSize(98).allSatisfy(each -> assertThat(Merkle.extendsTree(
                        bytes(each.path("root2")),
                        each.path("size2").asLong(),
                        bytes(each.path("root1")),
                        each.path("size1").asLong(),
                        proof(each)))
                .isNotEqualTo(each.path("wantErr").asBoolean()));
    }

    @Test
    void thePublicTreeHasItsRootAtEverySize() throws IOException {
        JsonNode tree = vectors("rfc6962-vectors.json").path("tree");
        JsonNode roots = tree.propertyStream()
                .filter(field -> field.getKey().startsWith("root"))
                .findFirst()
                .orElseThrow()
                .getValue();
        var frontier = new Frontier();
        List<String> found = new ArrayList<>(List.of(frontier.root().hex().substring(2)));
        for (JsonNode leaf : tree.path("leafInputsHex")) {
            frontier.add(HexFormat.of().parseHex(leaf.asText()), tile -> {});
            found.add(frontier.root().hex().substring(2));
        }

        assertThat(found)
                .hasSize(9)
                .isEqualTo(roots.valueStream().map(JsonNode::asText).toList());
    }

    @Test
    void thePublicNotesOpenUnderTheirKeysAndNotOnceAltered() throws IOException {
        assertThat(vectors("signed-note-vectors.json")).hasSize(3).allSatisfy(each -> {
            List<NoteKey> keys = NoteKey.parseAll(each.path("vkey").asText());
            String note = each.path("note").asText();

            assertThat(keys.get(0)).hasToString(each.path("vkey").asText());
            assertThat(note).startsWith(new Note(note).open(keys));
            assertThatThrownBy(() -> new Note("x" + note).open(keys)).hasMessageContaining("does not match");
        });
    }

    @Test
    void proofsReadFromTilesHoldAtAnySizeAndForNothingElse() {
        var frontier = new Frontier();
        Map<Integer, List<byte[]>> levels = new HashMap<>();
        var random = new Random(6);
        var sizes = new TreeSet<>(List.of(1L, 2L, 255L, 256L, 257L, 65_535L, 65_536L, 65_537L));
        random.longs(12, 1, 70_000).forEach(sizes::add);
        Map<Long, Checkpoint> trees = new TreeMap<>();
        while (frontier.size() < sizes.last()) {
            byte[] entry = Long.toString(frontier.size()).getBytes(UTF_8);
            levels.computeIfAbsent(0, first -> new ArrayList<>()).add(Merkle.leaf(entry));
            frontier.add(entry, root -> levels.computeIfAbsent(root.level(), first -> new ArrayList<>())
                    .add(root.hash().bytes()));
            if (sizes.contains(frontier.size())) {
                trees.put(frontier.size(), new Checkpoint("log", frontier.size(), frontier.root()));
            }
        }

        trees.forEach((size, now) -> {
            var tree = new Tree(size, tile -> {
                assertThat(tile.existsIn(size)).isTrue();
                return levels.get(tile.level()).subList((int) tile.first(), (int) tile.first() + tile.width());
            });
            assertThat(tree.frontier().root()).isEqualTo(now.root());
            for (long index : List.of(0L, size - 1, random.nextLong(size))) {
                byte[] leaf = levels.get(0).get((int) index);
                assertThat(Merkle.includes(now.root().bytes(), size, index, leaf, tree.inclusion(index)))
                        .isTrue();
                assertThat(Merkle.includes(now.root().bytes(), size, index ^ 1, leaf, tree.inclusion(index)))
                        .isFalse();
            }
            trees.values().stream().filter(older -> older.size() <= size).forEach(older -> {
                var forked = new Checkpoint("log", older.size(), Bytes32.of(Merkle.emptyRoot()));
                assertThat(now.continues(older, tree.consistency(older.size()))).isTrue();
                assertThat(now.continues(forked, tree.consistency(older.size())))
                        .isFalse();
            });
        });
    }

    @Test
    void aTileHasOneSpelling() {
        assertThat(Tile.at("0/x001/x234/067.p/8")).contains(new Tile(0, 1_234_067, 8));
        assertThat(Tile.in(70_000, Tile.ENTRIES, 273).path()).isEqualTo("entries/273.p/112");
        assertThat(Stream.of(
                        "0/x000/001", "0/1", "0/000.p/256", "0/000.p/0", "0/000.p/08", "00/000", "0/000/", "-1/000"))
                .allMatch(path -> Tile.at(path).isEmpty());
    }

    @Test
    void theJdksOwnEcdsaAcceptsTheSecondSignature() throws GeneralSecurityException {
        var notary = new Notary("example.com/log", SigningKey.generate(new SecureRandom()));
        String[] note = notary.sign(7, Bytes32.of(Merkle.emptyRoot())).signed().split("(?<=\n)\n", -1);
        byte[] key = Base64.getDecoder().decode(notary.keys().get(1).toString().split("\\+", 3)[2]);
        byte[] signature = Base64.getDecoder().decode(note[1].strip().substring(note[1].lastIndexOf(' ') + 1));

        var ecdsa = Signature.getInstance("SHA256withECDSA");
        ecdsa.initVerify(KeyFactory.getInstance("EC")
                .generatePublic(new java.security.spec.X509EncodedKeySpec(Arrays.copyOfRange(key, 1, key.length))));
        ecdsa.update(note[0].getBytes(UTF_8));

        assertThat(ecdsa.verify(signature, 4, signature.length - 4)).isTrue();
    }

    @Test
    void eitherKeyAloneOpensOurCheckpointAndAnotherLogsKeysDoNot() {
        SigningKey key = SigningKey.generate(new SecureRandom());
        var notary = new Notary("example.com/log", key);
        var checkpoint = new Checkpoint("example.com/log", 7, Bytes32.of(Merkle.emptyRoot()));
        Note note = notary.sign(7, checkpoint.root());

        assertThat(NoteKey.parseAll(NoteKey.text(notary.keys())))
                .hasSize(2)
                .allMatch(one -> Checkpoint.open(note, List.of(one)).equals(checkpoint));
        assertThatThrownBy(() -> Checkpoint.open(note, new Notary("example.com/other", key).keys()))
                .isInstanceOf(Unproven.class);
        assertThatThrownBy(() -> new Notary("two words", key)).isInstanceOf(InvalidInput.class);
    }
}
