package dev.counterfoil.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.value.InvalidInput;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {
    @Test
    void anyPasswordSurvivesBeingWrittenAndRead() {
        var random = new Random(1);
        for (int i = 0; i < 500; i++) {
            int[] characters = random.ints(1 + random.nextInt(20), ' ', 0x100).toArray();
            var url = new DatabaseUrl("a@b", new String(characters, 0, characters.length), "db:5432/c?sslmode=require");
            assertThat(DatabaseUrl.parse(url.text())).isEqualTo(url);
        }
    }

    @Test
    void aPlusInAPasswordIsAPlusAndIsNeverShown() {
        var url = DatabaseUrl.parse("postgres://me:a+b@db/c?sslpassword=x");
        assertThat(url.password()).isEqualTo("a+b");
        assertThat(url).hasToString("postgresql://me@db/c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://me:hunter2@db/c",
                "postgresql://me:hunter2@db",
                "postgresql://me:hunter2 @db/c",
                "postgresql://me:hunter2%@db/c",
                "postgresql://me:hunter2?@db/c",
                "postgresql://me:hunter2@db:port/c",
                "postgresql://me:hunter2@db:99999/c",
                "postgresql://me@db/c",
            })
    void aMalformedUrlIsRefusedWithoutRepeatingIt(String text) {
        assertThatThrownBy(() -> DatabaseUrl.parse(text))
                .isInstanceOf(InvalidInput.class)
                .hasMessageNotContaining("hunter2");
    }
}
