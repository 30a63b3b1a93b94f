package dev.counterfoil.status.figures;

import java.util.Locale;

/** Figures that are read together. Each section's SQL is the file of its name under {@code status/figures}. */
public enum Section {
    INDEX("The index", true),
    POPULATION("Population check", true),
    FEEDBACK("Feedback and validation", false),
    WALLETS("Wallets", false),
    VERDICTS("Verdicts on claims", false),
    DOCUMENTS("Registration documents", false),
    LEVELS("Agents by level", false),
    WATCH("The Watch", false);

    private final String title;
    private final boolean lookUp;

    Section(String title, boolean lookUp) {
        this.title = title;
        this.lookUp = lookUp;
    }

    public String title() {
        return title;
    }

    /** Whether it reads a few rows at any size. The others count the registries, which must first be read in full. */
    public boolean isLookUp() {
        return lookUp;
    }

    String file() {
        return "figures/" + name().toLowerCase(Locale.ROOT) + ".sql";
    }
}
