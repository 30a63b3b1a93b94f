package dev.counterfoil.testkit.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.database.ServiceRole;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class TestPostgresTest {
    @Test
    void aKilledServerComesBackAtTheSameUrlWithItsRowsAndRoles() throws SQLException {
        try (var postgres = TestPostgres.start()) {
            postgres.operator("acme");
            String url = postgres.url(ServiceRole.INDEXER);

            postgres.kill();
            assertThatThrownBy(postgres::connect).hasMessageContaining("cannot connect");
            postgres.restart();

            assertThat(postgres.superuserUrl()).endsWith(url.substring(url.indexOf('@')));
            assertThat(postgres.sql("select name from access.operator")).containsExactly("acme");
            try (var indexer = postgres.connect(ServiceRole.INDEXER)) {
                assertThatThrownBy(() -> indexer.createStatement().execute("delete from access.token"))
                        .hasMessageContaining("permission denied");
            }
        }
    }
}
