package dev.counterfoil.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.chain.ChainProfile.Registries;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChainsTest extends OnLocalChain {
    private static final String TOKEN = "0x" + "ab".repeat(20);
    private static final Map<String, String> OTHER_CHAIN = Map.of(
            "COUNTERFOIL_CHAINS_OPTIMISM_ID", "10",
            "COUNTERFOIL_CHAINS_OPTIMISM_TESTNET", "false",
            "COUNTERFOIL_CHAINS_OPTIMISM_FINALITY_DEPTH", "600",
            "COUNTERFOIL_CHAINS_OPTIMISM_BLOCK_TIME", "PT2S",
            "COUNTERFOIL_CHAINS_OPTIMISM_REGISTRY_BLOCK", "147514947",
            "COUNTERFOIL_CHAINS_OPTIMISM_TOKENS_USDC_ADDRESS", TOKEN,
            "COUNTERFOIL_CHAINS_OPTIMISM_TOKENS_USDC_DECIMALS", "6",
            "COUNTERFOIL_CHAINS_OPTIMISM_TOKENS_USDC_DOLLAR", "true",
            "COUNTERFOIL_CHAINS_OPTIMISM_TOKENS_USDC_FREEZE", "circle");

    @Test
    void aBareUrlIsRecognisedAndTheChainIsFoundByIdNameOrCaip2() {
        Chains chains = connect(Map.of(), front.url().toString(), "31337=" + DEVNET.url());

        assertThat(chains.all()).extracting(Chain::profile).containsExactly(Profiles.LOCAL);
        for (String spelling : List.of("31337", "local", "eip155:31337")) {
            assertThat(chains.find(spelling)).containsSame(chains.all().get(0));
        }
        assertThat(chains.find("base")).isEmpty();
        assertThat(chains.byId(8453)).isEmpty();
    }

    @Test
    void aPrefixedUrlStartsWhileItsNodeIsDown() {
        front.goDown();
        Chain local = connect(Map.of(), "31337=" + front.url()).byId(31337).orElseThrow();
        front.comeBack();

        assertThat(await(local.rpc().blockNumber(Priority.HEAD)))
                .isEqualTo(DEVNET.blocks().head());
    }

    @Test
    void aBareUrlThatIsDownFailsTheStartWithoutShowingItsKey() {
        front.goDown();

        assertThatThrownBy(() -> connect(Map.of(), front.url() + "/v2/hunter2"))
                .isInstanceOf(InvalidInput.class)
                .hasNoCause()
                .hasMessageContaining("CHAIN_ID=URL")
                .hasMessageNotContaining("hunter2");
        assertThat(front.calls("eth_chainId")).isGreaterThan(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hunter2", "ws://127.0.0.1/hunter2", "base=http://127.0.0.1/hunter2", "1=http://a b"})
    void whatIsNoHttpUrlIsRefusedByItsPosition(String entry) {
        assertThatThrownBy(() -> connect(Map.of(), "31337=" + front.url(), entry))
                .hasMessageStartingWith("counterfoil.rpc, entry 2: expected an http")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void thereIsNoDefaultNodeAndAnUnknownChainNamesTheSettingsToAdd() {
        assertThatThrownBy(() -> connect(Map.of())).hasMessageContaining("COUNTERFOIL_RPC");
        assertThatThrownBy(() -> connect(Map.of(), "10=" + front.url()))
                .hasMessageContaining("counterfoil.chains.NAME.id=10");
    }

    @Test
    void anotherChainIsDescribedByEnvironmentVariables() {
        var usdc = new Token("USDC", new Address(TOKEN), 6, true, null, FreezeStyle.CIRCLE);

        assertThat(connect(OTHER_CHAIN, "10=" + front.url()).all().get(0).profile())
                .isEqualTo(new ChainProfile(
                        10,
                        "optimism",
                        false,
                        List.of(usdc),
                        Registries.mainnet(147_514_947),
                        600,
                        Duration.ofSeconds(2),
                        false));
    }

    @Test
    void anOverrideChangesOnlyWhatItNames() {
        ChainProfile base = connect(
                        Map.of("COUNTERFOIL_CHAINS_BASE_ID", "8453", "COUNTERFOIL_CHAINS_BASE_FINALITY_DEPTH", "30"),
                        "8453=" + front.url())
                .all()
                .get(0)
                .profile();

        assertThat(base.finalityDepth()).isEqualTo(30);
        assertThat(base)
                .usingRecursiveComparison()
                .ignoringFields("finalityDepth")
                .isEqualTo(Profiles.BASE);
    }

    @ParameterizedTest
    @CsvSource({
        "TESTNET, '', testnet",
        "NAME, 10, name",
        "FINALITY_DEPTH, -1, finality-depth",
        "BLOCK_TIME, PT0S, block-time",
        "TOKENS_USDC_ADDRESS, 0x12, tokens.usdc.address",
        "TOKENS_USDC_DOLLAR, false, tokens"
    })
    void aBadSettingIsNamed(String variable, String value, String setting) {
        var environment = new HashMap<>(OTHER_CHAIN);
        environment.put("COUNTERFOIL_CHAINS_OPTIMISM_" + variable, value);

        assertThatThrownBy(() -> connect(environment, "10=" + front.url()))
                .hasMessageStartingWith("counterfoil.chains.optimism." + setting + ": ");
    }

    private Chains connect(Map<String, String> environment, String... urls) {
        ChainsConfig config = new SmallRyeConfigBuilder()
                .withSources(new EnvConfigSource(environment, 300))
                .withMapping(ChainsConfig.class)
                .build()
                .getConfigMapping(ChainsConfig.class);
        return closing(Chains.connect(VERTX, List.of(urls), config.chains()));
    }
}
