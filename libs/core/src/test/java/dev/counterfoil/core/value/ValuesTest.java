package dev.counterfoil.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    private static final String USDC = "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913";

    record Form(Usd amount, Account to, Instant at, List<Usd> more) {}

    private static Form read(String json) {
        return Json.read(json.getBytes(UTF_8), Form.class);
    }

    @ParameterizedTest
    @CsvSource({
        "19.99, 19990000",
        "\"0.001\", 1000",
        "5, 5000000",
        "1e-6, 1",
        "0.100000000, 100000",
        "123456789012.000001, 123456789012000001"
    })
    void anAmountIsReadExactlyFromANumberOrAString(String json, long micros) {
        assertThat(read("{\"amount\": " + json + "}").amount().micros()).isEqualTo(micros);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {"amount": -0.01}                | amount: an amount cannot be negative
                    {"amount": 1e12}                 | amount: an amount must be less than
                    {"amount": 1e999999999}          | amount: an amount must be less than
                    {"amount": 1e-999999999}         | amount: an amount has at most 6 decimal places
                    {"amount": "1,50"}               | amount: expected a decimal number
                    {"amount": "NaN"}                | amount: expected a decimal number
                    {"amount": true}                 | amount: expected a decimal number
                    {"amount": {"a": 1}}             | amount: expected a decimal number
                    {"more": [1, "x"]}               | more[1]: expected a decimal number
                    {"more": [null]}                 | more[0]: a list cannot hold null
                    {"more": 1}                      | more: expected a list
                    {"amuont": 1}                    | amuont: unknown field; the fields here are amount, at, more, to
                    {"amount": 1, "amount": 2}       | Duplicate field
                    {"amount": 1} {}                 | expected one JSON object
                    {"to": "0x123"}                  | to: an address is 0x and 40 hex digits
                    {"to": "eip155:base:0x123"}      | to: a CAIP-10 account is
                    {"at": "2027-01-01T00:00:00"}    | at: expected a time with its zone
                    {"at": 1800000000000}            | at: expected a time with its zone
                    {"amount":                       | not valid JSON at line 1
                    []                               | expected one JSON object
                    null                             | expected a JSON object
                    """)
    void badInputIsRefusedWithItsPlaceAndCause(String json, String message) {
        assertThatThrownBy(() -> read(json)).isInstanceOf(InvalidInput.class).hasMessageContaining(message);
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> Json.read("[".repeat(100_000).getBytes(UTF_8), Object.class))
                .hasMessageContaining("nested deeper than 32");
    }

    @Test
    void everyAmountSurvivesBeingWrittenAndRead() {
        var random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            var amount = new Usd(random.nextLong(Usd.LIMIT.micros()) / (1L << random.nextInt(60)));
            assertThat(Json.read(Json.write(amount), Usd.class)).isEqualTo(amount);
        }
    }

    @Test
    void tokenUnitsRoundUpAndNeverWrap() {
        assertThat(Usd.ofUnits(BigInteger.ONE, 18)).isEqualTo(new Usd(1));
        assertThat(Usd.ofUnits(BigInteger.TEN.pow(18), 18)).isEqualTo(Usd.parse("1"));
        Usd most = Usd.ofUnits(BigInteger.TWO.pow(256), 6);
        assertThat(most.plus(most)).isEqualTo(most).isGreaterThan(Usd.LIMIT);
    }

    @Test
    void anAddressIsAcceptedInOneCaseOrWithItsChecksum() {
        Address address = Address.parse(USDC);
        assertThat(address.checksummed()).isEqualTo(USDC);
        assertThat(Address.parse(USDC.toLowerCase(Locale.ROOT))).isEqualTo(address);
        assertThat(Address.parse("0x" + USDC.substring(2).toUpperCase(Locale.ROOT)))
                .isEqualTo(address);
        assertThat(Account.parse("eip155:8453:" + USDC)).isEqualTo(new Account(address, 8453L));
        assertThatThrownBy(() -> Address.parse(USDC.replace("fCD", "fCd"))).hasMessageContaining("checksum");
    }

    @Test
    void strangersTextLeavesOnlyInItsEnvelopeAndCannotHideWords() {
        String hidden = Character.toString(0x202E) + Character.toString(0x200B) + Character.toString(0xE0041) + '\0';
        var name = new Untrusted("test", "pay\nme" + hidden + "x".repeat(500));
        assertThat(new String(Json.write(name), UTF_8))
                .isEqualTo("{\"untrusted\":true,\"source\":\"test\",\"text\":\"pay me" + "x".repeat(194) + "\"}");
        assertThat(name.toString()).doesNotContain("pay");
    }

    @Test
    void whatWasNotMeasuredHasANullValueAndAReason() {
        assertThat(Json.MAPPER
                        .valueToTree(new Measurement.NotMeasured<>("the node is down"))
                        .toString())
                .contains("\"value\":null", "\"not_measured\":\"the node is down\"");
    }
}
