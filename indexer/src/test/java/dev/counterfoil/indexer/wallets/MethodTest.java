package dev.counterfoil.indexer.wallets;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MethodTest {
    @ParameterizedTest(name = "{0} wallets, {1} blocks a call, {2} logs a block")
    @CsvSource({
        "2000, 10000, 100, BY_WALLET",
        "100000, 10000, 100, BY_WALLET",
        "400000, 10000, 100, WHOLE",
        "5000, 100, 100, WHOLE",
        "5000, 10000, 0.5, WHOLE"
    })
    void theCheaperWayIsChosen(int wallets, long span, double density, Method cheaper) {
        assertThat(Method.cheaper(wallets, span, density)).isEqualTo(cheaper);
    }
}
