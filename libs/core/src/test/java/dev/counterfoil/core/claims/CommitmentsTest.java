package dev.counterfoil.core.claims;

import static dev.counterfoil.core.claims.Examples.OTHER;
import static dev.counterfoil.core.claims.Examples.PROOF;
import static dev.counterfoil.core.claims.Examples.RATER;
import static dev.counterfoil.core.claims.Examples.SELLER;
import static dev.counterfoil.core.claims.Examples.TX;
import static dev.counterfoil.core.claims.Examples.ZERO;
import static dev.counterfoil.core.claims.Examples.bytes;
import static dev.counterfoil.core.claims.Examples.judge;
import static dev.counterfoil.core.claims.Examples.keccak;
import static dev.counterfoil.core.claims.Examples.open;
import static dev.counterfoil.core.claims.Examples.read;
import static dev.counterfoil.core.claims.Examples.sent;
import static dev.counterfoil.core.claims.Examples.usdc;
import static dev.counterfoil.core.claims.Examples.verdict;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import dev.counterfoil.core.claims.Content.Source;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Dialect;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Rendering;
import java.util.List;
import java.util.Random;
import org.bouncycastle.jcajce.provider.digest.SHA3;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitmentsTest {
    private static final byte[] UPLOADED = """
            {
              "value": 90,
              "agentId": 1,
              "proofOfPayment": {
                "chainId": "1",
                "txHash": "0xab"
              }
            }""".getBytes(UTF_8);

    @ParameterizedTest
    @CsvSource({
        "KECCAK256, 0x930f10f102e8cac0a8cd7544980eaa6b78a26d6317c2a73bdef3d9da2e970ca0",
        "AGENT0_TYPESCRIPT, 0xd77584772a7e2b7b735e7b5b22cbbe17395e53e0c84647b21a7215b24b92c5d7",
        "AGENT0_PYTHON, 0xa20ddb089850262ddeec0012f111a61057a39e2e28dc8a517508af7daca8904e"
    })
    void theHashesOfTheSdksAreRecognised(Commitment scheme, String hash) {
        Verdict verdict = verdict(read(UPLOADED, Source.MUTABLE, Bytes32.parse(hash)));

        assertThat(verdict.commitment()).isEqualTo(scheme);
        assertThat(verdict.hashes()).containsValue(Bytes32.parse(hash));
    }

    @Test
    void sortedCompactJsonAndSha3AreRecognised() {
        byte[] served = bytes("{'b': 'é', 'a': 1.0}");
        byte[] python = bytes("{'a':1.0,'b':'\\u00e9'}");

        assertThat(commitment(served, keccak(python))).isEqualTo(Commitment.SORTED_COMPACT);
        assertThat(commitment(served, sha3(python))).isEqualTo(Commitment.SORTED_COMPACT_SHA3_256);
        assertThat(commitment(served, sha3(served))).isEqualTo(Commitment.SHA3_256);
        assertThat(commitment(served, keccak(bytes("{'a':1,'b':'é'}"))))
                .isEqualTo(Commitment.SORTED_COMPACT_JAVASCRIPT);
    }

    @ParameterizedTest
    @CsvSource({
        "1.0, 1, 1.0",
        "-0.0, 0, -0.0",
        "-0, 0, 0",
        "1E2, 100, 100.0",
        "0.0001, 0.0001, 0.0001",
        "0.00001, 0.00001, 1e-05",
        "-1.5e-7, -1.5e-7, -1.5e-07",
        "1e15, 1000000000000000, 1000000000000000.0",
        "1e16, 10000000000000000, 1e+16",
        "1e21, 1e+21, 1e+21",
        "2e23, 2e+23, 2e+23",
        "5e-324, 5e-324, 5e-324",
        "1e999, null, Infinity",
        "9007199254740993, 9007199254740992, 9007199254740993",
        "123456789012345678901, 123456789012345680000, 123456789012345678901"
    })
    void eachLanguageSpellsNumbersItsOwnWay(String written, String javascript, String python) throws Exception {
        JsonNode number = Body.READER.readTree(written);

        assertThat(Dialect.JAVASCRIPT.number(number)).isEqualTo(javascript);
        assertThat(Dialect.PYTHON.number(number)).isEqualTo(python);
    }

    @Test
    void everyDoubleIsSpeltSoThatItReadsBack() {
        var random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            double value = Double.longBitsToDouble(random.nextLong() >>> 2);
            for (Dialect dialect : Dialect.values()) {
                assertThat(Double.parseDouble(dialect.number(new DoubleNode(value))))
                        .isEqualTo(value);
            }
        }
    }

    @Test
    void eachLanguageEscapesAndSortsItsOwnWay() throws Exception {
        JsonNode json =
                Body.READER.readTree(bytes("{'\\uff5e':'\\u007f/\\n\\u0001','\\ud83d\\ude00':'\\ud800','9':1,'10':2}"));

        assertThat(Rendering.PYTHON.of(json))
                .isEqualTo(bytes("{'10': 2, '9': 1, '\\uff5e': '\\u007f/\\n\\u0001', '\\ud83d\\ude00': '\\ud800'}"));
        assertThat(Rendering.JAVASCRIPT.of(json))
                .isEqualTo(bytes("{'10':2,'9':1,'😀':'\\ud800','～':'\u007f/\\n\\u0001'}"));
    }

    @ParameterizedTest
    @CsvSource({
        "INLINE, zero, NO_PAYMENT_CITED, INLINE",
        "INLINE, right, NO_PAYMENT_CITED, INLINE",
        "INLINE, wrong, HASH_MISMATCH,",
        "VERIFIED_CID, zero, NO_PAYMENT_CITED, CID",
        "VERIFIED_CID, wrong, NO_PAYMENT_CITED, CID",
        "UNVERIFIED_CID, zero, CID_UNVERIFIED,",
        "UNVERIFIED_CID, wrong, CID_UNVERIFIED,",
        "UNVERIFIED_CID, right, NO_PAYMENT_CITED, KECCAK256",
        "MUTABLE, zero, NO_COMMITMENT,",
        "MUTABLE, right, NO_PAYMENT_CITED, KECCAK256",
        "MUTABLE, wrong, HASH_MISMATCH,"
    })
    void aZeroHashIsEnoughOnlyWhereTheUriItselfCommits(Source source, String hash, Code code, Commitment commitment) {
        byte[] text = bytes("Good work");
        Bytes32 given = hash.equals("zero") ? ZERO : hash.equals("right") ? keccak(text) : TX;

        Verdict verdict = verdict(read(text, source, given));

        assertThat(verdict.code()).isEqualTo(code);
        assertThat(verdict.commitment()).isEqualTo(commitment);
        assertThat(verdict.caveats().contains(Caveat.HASH_UNMATCHED))
                .isEqualTo(commitment == Commitment.CID && hash.equals("wrong"));
    }

    @Test
    void aProofThatTheTypeScriptHashLeavesOutIsNeverFalseAndIsTrueOnlyWithThatSaid() {
        byte[] served = bytes("{'value':90," + PROOF + "}");
        Bytes32 hash = keccak(bytes("{'proofOfPayment':{},'value':90}"));

        Verdict paid = judge((OpenClaim) read(served, Source.MUTABLE, hash), sent(usdc(RATER, SELLER, 1)));
        Verdict unpaid = judge((OpenClaim) read(served, Source.MUTABLE, hash), sent(usdc(RATER, OTHER, 1)));
        Verdict emptied = verdict(read(bytes("{'value':90,'proofOfPayment':{'txHash':''}}"), Source.MUTABLE, hash));
        Verdict pinned = judge((OpenClaim) read(served, Source.VERIFIED_CID, hash), sent(usdc(RATER, OTHER, 1)));

        assertThat(paid.outcome()).isEqualTo(Outcome.TRUE);
        assertThat(paid.caveats()).containsExactly(Caveat.PAYMENT_NOT_COMMITTED);
        assertThat(paid.reason()).contains("Nothing commits to the payment proof");
        assertThat(List.of(unpaid.code(), emptied.code())).containsOnly(Code.PROOF_NOT_COMMITTED);
        assertThat(pinned.outcome()).isEqualTo(Outcome.FALSE);
        assertThat(pinned.hashScheme()).isEqualTo(Commitment.AGENT0_TYPESCRIPT);
    }

    @Test
    void noChangeByTheHostMakesAnHonestClaimFalse() throws Exception {
        byte[] honest = bytes("{'value':90,'agentId':7," + PROOF + "}");
        JsonNode json = Body.READER.readTree(honest);
        List<Bytes32> hashes = List.of(
                keccak(honest),
                keccak(Rendering.PYTHON.of(json)),
                keccak(Rendering.topLevelKeysOf(json).of(json)));
        var random = new Random(2);
        int reachedTheChain = 0;
        for (int i = 0; i < 3000; i++) {
            byte[] changed = honest.clone();
            changed[random.nextInt(changed.length)] = (byte) "0123456789abcdef\"{}:, ".charAt(random.nextInt(22));
            Reading reading = read(changed, Source.MUTABLE, hashes.get(i % 3));
            if (reading instanceof OpenClaim open) {
                reachedTheChain++;
                Execution execution = open.cited().txHash().equals(TX) ? sent(usdc(RATER, SELLER, 1)) : sent();
                reading = new Reading.Judged(judge(open, execution));
            }
            assertThat(verdict(reading).outcome()).isIn(Outcome.TRUE, Outcome.UNKNOWN);
        }
        assertThat(reachedTheChain).isGreaterThan(300);
    }

    @Test
    void anyBytesGetAVerdictThatSurvivesBeingRecorded() {
        var random = new Random(3);
        byte[] seed = bytes("{'agentId':7,'rating':{'target_address':'SELLER'},'x':[1e9,null]," + PROOF + "}");
        for (int i = 0; i < 3000; i++) {
            byte[] document = seed.clone();
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                document[random.nextInt(document.length)] = (byte) random.nextInt(i % 2 == 0 ? 128 : 256);
            }
            Reading reading = read(document, Source.VERIFIED_CID, TX);
            Verdict verdict =
                    reading instanceof OpenClaim open ? judge(open, sent(usdc(RATER, SELLER, i))) : verdict(reading);

            assertThat(Json.read(Json.write(verdict), Verdict.class)).isEqualTo(verdict);
        }
    }

    private static Commitment commitment(byte[] served, Bytes32 hash) {
        return verdict(read(served, Source.MUTABLE, hash)).commitment();
    }

    private static Bytes32 sha3(byte[] bytes) {
        return Bytes32.of(new SHA3.Digest256().digest(bytes));
    }
}
