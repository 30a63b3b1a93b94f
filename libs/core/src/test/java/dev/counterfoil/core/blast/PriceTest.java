package dev.counterfoil.core.blast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class PriceTest {
    private static final BigInteger NEGATIVE = BigInteger.TWO.pow(256).subtract(BigInteger.TEN);

    private static Price price(BigInteger answer, long updatedAt, long decimals) {
        return Price.of(
                AssessmentTest.address(1),
                new Price.Round(answer, BigInteger.valueOf(updatedAt), BigInteger.valueOf(decimals)),
                Duration.ofSeconds(100),
                Instant.ofEpochSecond(1000));
    }

    @Test
    void aValueIsExactAndCarriesThePricesAge() {
        Price price = price(BigInteger.valueOf(2_500_12345678L), 900, 8);

        assertThat(price.value(BigInteger.TEN.pow(17), 18)).isEqualTo(Usd.parse("250.012346"));
        assertThat(price.ageSeconds()).isEqualTo(100);
    }

    @Test
    void aStaleNegativeZeroUndatedOrFuturePriceValuesNothing() {
        List<Price> prices = List.of(
                price(BigInteger.TEN, 899, 8),
                price(NEGATIVE, 1000, 8),
                price(BigInteger.ZERO, 1000, 8),
                price(BigInteger.TEN, 0, 8),
                price(BigInteger.TEN, 1001, 8),
                price(BigInteger.TEN, 1000, 77));

        assertThat(prices).allSatisfy(price -> {
            assertThat(price.value(BigInteger.ONE, 0)).isNull();
            assertThat(price.notMeasured()).isNotBlank();
        });
    }
}
