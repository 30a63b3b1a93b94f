package dev.counterfoil.core.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.value.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    private static List<String> read(String csv) throws IOException {
        List<String> rows = new ArrayList<>();
        new Table(List.of("time_utc", "amount_usd"), List.of("note"), List.of("amount_usd"))
                .read(
                        new ByteArrayInputStream(csv.getBytes(UTF_8)),
                        row -> rows.add(row.time("time_utc") + " "
                                + row.number("amount_usd", it -> it.stripTrailingZeros()
                                        .toPlainString())
                                + row.text("note")));
        return rows;
    }

    private static void refuses(String csv, String message) {
        assertThatThrownBy(() -> read(csv)).isInstanceOf(InvalidInput.class).hasMessageStartingWith(message);
    }

    @Test
    void theWaysThatPeopleSaveOneRowAllReadTheSame() throws IOException {
        for (String csv : List.of(
                "time_utc,amount_usd\n2027-01-02T03:04:00Z,1234.5",
                "\ufeffAmount (USD);Time UTC\r\n1.234,50;2027-01-02 03:04\r\n;\r\n",
                "sep=;\nPayments of January\n\ntime_utc;amount_usd;other\n2027/1/2 3:04:00 UTC;1 234,5;x\n",
                "time_utc\tamount_usd\n 2027-01-02T05:04:00+02:00 \t1.2345E+3\t\n",
                "\"time_utc\", \"amount_usd\"\n1798859040, \"$1,234.50\"\ntime_utc,amount_usd\n")) {
            assertThat(read(csv)).as(csv).containsExactly("2027-01-02T03:04:00Z 1234.5");
        }
    }

    @Test
    void anAmbiguousNumberFollowsTheRestOfItsColumnOrIsRefused() throws IOException {
        String start = "time_utc;amount_usd\n2027-01-02;1,234\n";
        assertThat(read(start + "2027-01-02;0,5").get(0)).endsWith(" 1.234");
        assertThat(read(start + "2027-01-02;0.5").get(0)).endsWith(" 1234");
        refuses(start, "line 2, column amount_usd, '1,234': this could be 1234 or 1.234");
        refuses(start + "2027-01-02;0,5\n2027-01-02;0.5", "line 2, column amount_usd, '1,234'");
    }

    @Test
    void anErrorNamesItsLineAndColumn() {
        String start = "title\n\ntime_utc,amount_usd,note\n2027-01-02,1,\"two\nlines\"\n";
        refuses(start + "01/02/2027,1,", "line 6, column time_utc, '01/02/2027': expected a time with the year first");
        refuses(start + "2027-02-30,1,", "line 6, column time_utc");
        refuses(start + "2027-01-02,,", "line 6, column amount_usd: a value is required");
        refuses(start + "2027-01-02", "line 6, column amount_usd: the row ends");
        refuses(start + "2027-01-02,1,234.5,x", "line 6, column amount_usd, '1,234.5': the row has 4 cells");
        refuses(start + "2027-01-02,\"1\n", "line 6: this is not valid CSV");
        refuses("time_utc,usd\n", "line 1: the header lacks amount_usd");
        refuses("time_utc,amount_usd,Amount USD\n", "line 1: the header names amount_usd twice");
        refuses("", "no header was found");
    }
}
