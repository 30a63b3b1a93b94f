package dev.counterfoil.platform.database;

import io.smallrye.config.ConfigMapping;

/** Where Postgres is. */
@ConfigMapping(prefix = "counterfoil.database")
public interface DatabaseConfig {
    /** {@code postgresql://ROLE:PASSWORD@HOST:PORT/DATABASE}, with this service's own role. */
    String url();
}
