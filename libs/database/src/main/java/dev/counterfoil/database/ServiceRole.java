package dev.counterfoil.database;

import java.util.Locale;

/** The Postgres role that a service logs in as. */
public enum ServiceRole {
    GATE,
    INDEXER,
    WATCH,
    BLAST,
    PASS,
    CANARY,
    PROXY,
    SIGNER,
    LEDGER,
    STATUS,
    STANDALONE;

    public String sqlName() {
        return "counterfoil_" + name().toLowerCase(Locale.ROOT);
    }
}
