package dev.counterfoil.core.facts;

import dev.counterfoil.core.value.Measurement;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The thresholds of {@value #ID}. Each stands in the definition document under its name in lower case. A definition is
 * frozen, so changing one means a new id.
 */
public final class PayeeDefinition {
    public static final String ID = "counterfoil.payee.facts.v1";

    public static final BigInteger SIMULATED_PAYMENT_WEI = BigInteger.TEN.pow(18);
    public static final int SIMULATED_PAYMENT_GAS = 500_000;
    public static final BigDecimal SWEPT_SHARE = new BigDecimal("0.5");
    public static final int TINY_FORWARDER_BYTES = 3072;

    public static final int FORWARDING_RECEIPTS = 3;
    public static final BigDecimal FORWARDING_SHARE = new BigDecimal("0.8");
    public static final int FORWARDING_SECONDS = 600;

    public static final BigDecimal SWAP_SHARE = new BigDecimal("0.5");
    public static final int SWAP_EXITS_EXAMINED = 8;
    public static final BigDecimal SWAP_EXIT_LEAST_SHARE = new BigDecimal("0.02");

    public static final int COUNTERPARTIES_LISTED = 3;

    public static final int SCAN_SECONDS = 86_400;
    public static final int SCAN_BLOCKS_ON_DEMAND = 50_000;
    public static final int SCAN_RANGES = 20;
    public static final int SCAN_LOGS = 2000;
    public static final int SCAN_HEADERS = 64;

    private PayeeDefinition() {}

    /** A value read under this definition. */
    public static <T> Measurement<T> measured(T value, String method, Instant at, long block) {
        return new Measurement.Measured<>(value, method, at.truncatedTo(ChronoUnit.MILLIS), block, ID);
    }
}
