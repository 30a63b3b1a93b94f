package dev.counterfoil.core.blast;

/**
 * The thresholds of {@value #ID}. Each stands in the definition document under its name in lower case. A definition is
 * frozen, so changing one means a new id.
 */
public final class BlastDefinition {
    public static final String ID = "counterfoil.blast.v1";

    public static final long UNLIMITED_WHOLE_TOKENS = 1_000_000_000;
    public static final int UNLIMITED_BITS = 95;
    public static final int PRICE_AGE_SECONDS = 90_000;
    public static final int VIEW_GAS = 150_000;
    public static final int LISTED_LEADS = 200;
    public static final int OTHER_LEADS = 32;

    private BlastDefinition() {}
}
