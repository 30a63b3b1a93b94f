package dev.counterfoil.acceptance.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.devnet.Devnet;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest extends GateStory {
    private static final String CHECK = "/api/gate/check";

    @BeforeEach
    void enrol() {
        operator.post("/api/agents", "{'name': 'buyer'}").ok();
    }

    private String filled(String text) {
        return text.replace("WHO", "'agent': 'buyer', 'payee': 'SELLER'")
                .replace("SELLER", seller.hex())
                .replace("USDC", Devnet.USDC.hex());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    {WHO, 'amount_usd': -1}                                  | 400 | amount_usd: an amount cannot be negative
                    {WHO, 'amount_usd': 1e30}                                | 400 | amount_usd: an amount must be less than
                    {WHO, 'amount_usd': 'five'}                              | 400 | amount_usd: expected a decimal number
                    {WHO, 'amount_usd': 0.0000001}                           | 400 | amount_usd: an amount has at most 6 decimal
                    {WHO}                                                    | 400 | amount_usd: this field is required
                    {WHO, 'amount_usd': 1, 'asset': 'USDC', 'amount': 1}     | 400 | not both
                    {WHO, 'asset': 'USDC', 'amount': '-1'}                   | 400 | amount: expected a whole, non-negative
                    {WHO, 'asset': 'USDC', 'amount': 99999999999999999999999} | 400 | amount: an amount must be less than
                    {WHO, 'asset': 'SELLER', 'amount': 1}                    | 422 | asset: on local only these
                    {WHO, 'amount_usd': 1, 'memo': 'hi'}                     | 400 | memo: unknown field
                    {WHO, 'amount_usd': 1, 'amount_usd': 2}                  | 400 | Duplicate field
                    {WHO, 'amount_usd': 1, 'dry_run': 'maybe'}               | 400 | dry_run: expected true or false
                    {WHO, 'amount_usd': 1, 'chain': 'base'}                  | 400 | chain: name one of the chains
                    {WHO, 'amount_usd': 1, 'valid_before': 1000000000}       | 400 | valid_before: expected a time within
                    {WHO, 'amount_usd': 1, 'nonce': '0x12'}                  | 400 | nonce: expected 0x and 64
                    {WHO, 'amount_usd': 1, 'hold': 'last'}                   | 400 | hold: expected an id
                    {WHO, 'amount_usd': 1, 'policy_name': 'missing'}         | 404 | policy_name: you have no such policy
                    {WHO, 'amount_usd': 1, 'policy': {}}                     | 400 | policy: constraints: this field is required
                    {'agent': 'buyer', 'amount_usd': 1}                      | 400 | payee: this field is required
                    {'payee': 'SELLER', 'amount_usd': 1}                     | 400 | agent: this field is required
                    {'agent': 'nobody', 'payee': 'SELLER', 'amount_usd': 1}  | 404 | agent: no enrolled agent
                    {'agent': 'a\\u0000', 'payee': 'SELLER', 'amount_usd': 1} | 400 | agent: expected an enrolled name
                    {'agent': 'buyer', 'payee': 'eip155:1:SELLER', 'amount_usd': 1} | 400 | payee: this account is on chain 1
                    {'agent': 'buyer', 'payee': '0x833589fcD6eDb6E08f4c7C32D4f71b54bdA02913', 'amount_usd': 1} | 400 | payee: the EIP-55 checksum is wrong
                    agent=buyer                                              | 400 | not valid JSON
                    ``                                                       | 400 | JSON object
                    """)
    void aBadCheckIsRefusedWithItsCause(String body, int status, String cause) {
        operator.post(CHECK, filled(body)).refused(status, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    /api/gate/facts                         | 400 | payee: this field is required
                    /api/gate/facts?payee=SELLER&amount=-3  | 400 | amount: an amount cannot be negative
                    /api/gate/checks?limit=0                | 400 | limit: a page holds
                    /api/gate/checks?from=yesterday         | 400 | from: expected a time
                    /api/gate/checks?cursor=x               | 400 | cursor:
                    /api/gate/checks?tx_hash=1              | 400 | tx_hash: expected 0x
                    /api/gate/checks/7                      | 400 | id:
                    /api/agents/a%00b                       | 400 | name: a name is
                    /api/agents/nobody                      | 404 | no agent as nobody
                    /api/gate/check                         | 405 | another method
                    /api/nothing                            | 404 | no such endpoint
                    """)
    void aBadQueryIsRefusedWithItsCause(String path, int status, String cause) {
        operator.get(filled(path)).refused(status, cause);
    }

    @Test
    void anOversizeBodyIsRefusedWhetherOrNotItsLengthIsDeclared() {
        byte[] body = ("{\"agent\": \"" + "a".repeat(2 << 20) + "\"}").getBytes(UTF_8);
        operator.send("POST", CHECK, BodyPublishers.ofByteArray(body)).refused(413, "larger than the limit");
        operator.send("POST", CHECK, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                .refused(413, "larger than the limit");
    }

    @Test
    void aPolicySentWithACheckIsKeptSmallAndShallow() {
        String check = filled("{WHO, 'amount_usd': 1, 'policy': {'constraints': [{'type': JUNK}]}}");
        operator.post(CHECK, check.replace("JUNK", "'" + "x".repeat(70_000) + "'"))
                .refused(400, "at most 65536 bytes");
        operator.post(CHECK, check.replace("JUNK", "[".repeat(20) + "]".repeat(20)))
                .refused(400, "nested at most 8");
    }

    @Test
    void deepNestingIsRefused() {
        operator.post(CHECK, "{'policy': {'constraints': " + "[".repeat(5000)).refused(400, "nested deeper");
    }

    @Test
    void aBodyIsReadAsCurlSendsItAndWithAByteOrderMark() {
        String body = filled("{WHO, 'amount_usd': 0.05, 'chain': 31337}");
        assertThat(operator.post(CHECK, body, "Content-Type", "application/x-www-form-urlencoded")
                        .ok()
                        .path("amount_usd")
                        .asText())
                .isEqualTo("0.05");
        assertThat(operator.post(CHECK, "\uFEFF" + body).ok().path("amount_usd").asText())
                .isEqualTo("0.05");
    }
}
