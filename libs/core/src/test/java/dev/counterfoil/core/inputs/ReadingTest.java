package dev.counterfoil.core.inputs;

import static dev.counterfoil.core.inputs.Bundles.EXAMPLE;
import static dev.counterfoil.core.inputs.Bundles.HEADER;
import static dev.counterfoil.core.inputs.Bundles.NOW;
import static dev.counterfoil.core.inputs.Bundles.judge;
import static dev.counterfoil.core.inputs.Bundles.refuses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ReadingTest {
    private static final String SEMICOLONS = HEADER.replace(',', ';');
    private static final String TIMED = "signal,source,value,observed_at,max_age_seconds,tolerance_pct,quorum\n";

    private static String eachLine(UnaryOperator<String> change) {
        return EXAMPLE.lines().map(change).collect(Collectors.joining("\n"));
    }

    private static Result.Fate first(String rows) {
        return judge(rows).signals().get(0).observations().get(0);
    }

    @Test
    void aFileAsPeopleSaveItGivesTheCleanFilesResult() {
        String rows = EXAMPLE.substring(HEADER.length());
        String german = EXAMPLE.replace(',', ';').replace("22.5", "22,5");
        for (String saved : List.of(
                "\ufeff" + EXAMPLE,
                EXAMPLE.replace("\n", "\r\n"),
                EXAMPLE.replace("\n", "\r"),
                german,
                "sep=;\n" + german.replace("3500", "3.500").replace("3510", "3.510,00"),
                EXAMPLE.replace(',', '\t'),
                " Signal , SOURCE,Value,Age Seconds,max-age (seconds),Tolerance %,Quorum\n" + rows,
                eachLine(line -> line.replaceFirst("(.*?),(.*)", "$2,$1")),
                EXAMPLE.replace("\n", "\n\n,,,,,,\n  \n"),
                "[Draft] Readings, 2 January,,,,,\nExported,by,a,script\n\n" + EXAMPLE,
                eachLine(line -> '"' + line.replace(",", "\",\"") + '"'),
                eachLine(line -> "," + line + (line.startsWith("signal") ? ",note" : ",\"a, \"\"b\"\"\nc\"")),
                HEADER + rows.replace("\n", ",\n"),
                EXAMPLE.replace(",", " , "),
                EXAMPLE + HEADER,
                EXAMPLE.replace(",1,2", ",1%,2.0").replace("3500", "3.5E+03").replace("3510", "\"$3,510.00\""),
                EXAMPLE.replace("10,60,1,2", "10,,,").replace("30,300,10,2", "30,,,"))) {
            assertThat(judge(saved)).as(saved).isEqualTo(judge(EXAMPLE));
        }
    }

    @Test
    void aSpreadsheetsUtf16IsRead() {
        for (var charset : List.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            byte[] saved = ("\ufeff" + EXAMPLE.replace(',', '\t')).getBytes(charset);
            assertThat(InputGate.judge(Bundle.read(saved, NOW, Bounds.OFFLINE), InputRules.NONE, List.of()))
                    .isEqualTo(judge(EXAMPLE));
        }
    }

    @Test
    void aNumberThatCanBeReadOnlyOneWayIsRead() {
        Map.of(
                        "\u22123,5",
                        "-3.5",
                        "1 234 567",
                        "1234567",
                        "1'234.50",
                        "1234.5",
                        "1.234.567",
                        "1234567",
                        "0,500",
                        "0.5",
                        "1234,567",
                        "1234.567",
                        "+.5e-3",
                        "0.0005",
                        "9".repeat(78),
                        "9".repeat(78))
                .forEach((cell, value) -> assertThat(
                                first(SEMICOLONS + "p;a;" + cell + ";1;60;1;1").value())
                        .isEqualTo(value));
    }

    @Test
    void anAmbiguousNumberIsReadOnlyIfTheOtherNumbersSettleIt() {
        assertThat(first(HEADER + "p,a,\"3,500\",1,60,0.5,1").value()).isEqualTo("3500");
        assertThat(first(SEMICOLONS + "p;a;3,500;1;60;1;1\np;b;3,51;1;60;1;1").value())
                .isEqualTo("3.5");
        assertThat(first(SEMICOLONS + "p;a;3.500;1;60;0,5%;1").value()).isEqualTo("3500");
        assertThat(first(HEADER + "p,a,3.500,1,60,1,1").value()).isEqualTo("3.5");

        String doubt = "': this could be 3500 or 3.5";
        refuses(HEADER + "p,a,\"3,500\",1,60,1,1", "line 2, column value, '3,500" + doubt);
        refuses(HEADER + "p,1.5,\"3,500\",1,60,1,1", "line 2, column value, '3,500" + doubt);
        refuses(SEMICOLONS + "p;a;3.500;1;60;1;1", "line 2, column value, '3.500" + doubt);
        refuses(SEMICOLONS + "p;a;3,500;1,5;60;0.5;1", "line 2, column value, '3,500" + doubt);
        refuses(HEADER + "p,a,3.500,1,60,\"0,5\",1", "line 2, column value, '3.500" + doubt);
    }

    @Test
    void aContraryNumberFarDownTheFileStillPutsAnAmbiguousOneInDoubt() {
        refuses(
                SEMICOLONS + "p;a;3,500;1,5;60;1;1\n" + "p;b;3;1;60;1;1\n".repeat(20_000) + "p;c;3.5;1;60;1;1",
                "line 20003, column value, '3.5': with this decimal mark in the file, '3,500' above");
    }

    @Test
    void anUnquotedCommaThatShiftsTheColumnsIsRefusedEvenIntoAnEmptyCell() {
        String split = ", column value, '3,500': the row has 8 cells and the header has 7";
        refuses(HEADER + "p,a,3,500,1,60,1,1", "line 2" + split);
        refuses(HEADER + "p,a,3,500,1,60,1,", "line 2" + split);
        refuses(HEADER + "p,a,3400,1,60,1,1\np,b,3,500,1,,,", "line 3" + split);
        refuses(HEADER + "p,a,22,1,60,1,1\np,b,22,5,60,,,", "line 3: it has 8 cells");
    }

    @Test
    void whatIsWrongIsRefusedWithItsLineAndColumn() {
        String start = "Title\n" + HEADER + "p,a,1,1,60,1,2\n\n";
        refuses(start + "P,b,1,1,61,1,2", "line 5, column max_age_seconds, '61': line 3 gives 60 for p");
        refuses(start + "p,b,1,1,60,2,2", "line 5, column tolerance_pct, '2': line 3 gives 1");
        refuses(start + "p,b,1,1,60,1,3", "line 5, column quorum, '3': line 3 gives 2");
        refuses(start + "p,b,1,-1,60,1,2", "line 5, column age_seconds, '-1': an age cannot be negative");
        refuses(start + "p,b,1,,60,1,2", "line 5, column age_seconds: a row needs");
        refuses(start + "q,b,1,1,60,1,0", "line 5, column quorum, '0': a quorum is a whole number");
        refuses(start + "q,b,1,1,60,1,1.5", "line 5, column quorum, '1.5'");
        refuses(start + "q,b,1,1,60,-1,1", "line 5, column tolerance_pct, '-1'");
        refuses(start + "q,b,1,1,1e30,1,1", "line 5, column max_age_seconds, '1e30'");
        refuses(start + "q,b,1,1,60,,1", "line 5, column tolerance_pct: no row of q gives this limit");
        refuses(start + "p,,1,1,60,1,2", "line 5, column source: a value is required");
        refuses(start + "p,a\u200b,1,1,60,1,2", "line 5, column source, 'a?': a name cannot hold");
        refuses(start + "p\u001b[2J,a,1,1,60,1,2", "line 5, column signal, 'p?[2J': a name cannot hold");
        refuses(start + "p," + "a".repeat(101) + ",1,1,60,1,2", "line 5, column source");
        refuses(start + "Total", "line 5, column source: the row ends");
        for (String cell : List.of(
                "NaN", "Infinity", "#N/A", "-", "5%", "0x10", "1e999", "1e-81", "1e1000000000", "1.2.3", "1 2")) {
            refuses(start + "p,b," + cell + ",1,60,1,2", "line 5, column value, '" + cell + "': expected a number");
        }
    }

    @Test
    void noRowIsTakenForATitleOrForPartOfTheHeader() {
        refuses("p,a,1,1,60,1,1\n" + EXAMPLE, "line 1: this row is above the header");
        refuses(EXAMPLE.replace("\n", ""), "line 1: the rows run on from the header");
        refuses("\u96e8\u91cf", "no header was found");
    }

    @Test
    void aBadRowAboveTheHeaderIsNoTitle() {
        refuses("q,c,NaN,1,60,1,2\n" + EXAMPLE, "line 1: this row is above the header");
        refuses("Title\nq,c,,1,60,1,2\n" + EXAMPLE, "line 2: this row is above the header");
        refuses("q,c,NaN,2027-01-02T11:59:30Z\n" + TIMED, "line 1: this row is above the header");
    }

    @Test
    void aTitleNeedNotBeValidCsv() {
        for (String title :
                List.of("\"Daily\" readings\n", "\"Daily\n", "\"Two\r\nlines\"\r\n", "Saved,2027-01-02,daily\n")) {
            assertThat(judge(title + EXAMPLE)).as(title).isEqualTo(judge(EXAMPLE));
        }
        refuses("\"Daily\" readings\n" + HEADER + "p,a,NaN,1,60,1,1", "line 3, column value");
    }

    @Test
    void aStrayQuoteCannotSwallowARow() {
        String noted = HEADER.replace("\n", ",note\n");
        String why = "line 2: a quoted cell runs on";
        refuses(noted + "p,b,100,1,60,1,1,\"\nq,c,200,1,60,1,2,\"\n", why);
        refuses(noted + "p,b,100,1,60,1,1,\"see\rq,c,NaN,1,60,1,2,5 inch\"", why);
        refuses("note," + HEADER + "\",q,c,200,1,60,1,2\n\",p,b,100,1,60,1,1", why);
        assertThat(first("note," + HEADER + "\"one, two\nthree, four, five\",p,b,100,1,60,1,1")
                        .value())
                .isEqualTo("100");
    }

    @Test
    void anUnquotedCommaThatAnIgnoredColumnTakesUpIsRefused() {
        String valueLast = "signal,source,age_seconds,max_age_seconds,tolerance_pct,quorum,value,note\n";
        String noted = HEADER.replace("\n", ",note\n");
        String why = "line 2, column value, '3,500': this could be one number or two cells";
        refuses(valueLast + "p,a,5,60,1,1,3,500\np,c,5,60,1,1,950", why);
        refuses(valueLast + "p,a,5,60,1,1,3,500\np,b,5,60,1,1,3,900", why);
        refuses(noted + "p,a,3,500,5,600,1,1\nq,c,950,5,60,1,1", why);

        assertThat(first(valueLast + "p,a,5,60,1,1,3,500\np,b,5,60,1,1,3,42").value())
                .isEqualTo("3");
        assertThat(first(noted + "p,a,22,400,600,1,1,late\np,b,23,5,600,1,1").value())
                .isEqualTo("22");
    }

    @Test
    void aTypedLimitAloneDoesNotMakeAValueAThousandTimesLarger() {
        String rows = SEMICOLONS + "p;a;1,085;1;60;0.5;2\np;b;1,086;1;60;0.5;2";
        String doubt = "line 2, column value, '1,085': this could be 1085 or 1.085";
        refuses(rows, doubt);
        refuses(rows.replace(';', '\t'), doubt);
        assertThat(first(rows + "\np;c;999.5;1;;;").value()).isEqualTo("1085");
        assertThat(first(rows.replace("0.5", "0,5")).value()).isEqualTo("1.085");
    }

    @Test
    void aHeadingThatNearlyNamesALimitIsRefused() {
        refuses(
                EXAMPLE.replace("max_age_seconds", "Max age (s)"),
                "line 1: the column 'Max age (s)' looks like max_age_seconds");
        refuses(
                EXAMPLE.replace("tolerance_pct", "Tolerance"),
                "line 1: the column 'Tolerance' looks like tolerance_pct");
        refuses(EXAMPLE.replace("quorum", "quorom"), "line 1: the column 'quorom' looks like quorum");
        assertThat(judge(EXAMPLE.replace("quorum", "quorum,quorum met"))).isEqualTo(judge(EXAMPLE));
    }

    @Test
    void bytesThatAreNotTextAreRefusedWithTheirLine() {
        String noted = HEADER.replace("\n", ",note\n");
        Map.of(
                        "20\u00b0C\n" + EXAMPLE,
                        1,
                        noted + "p,a,1,1,60,1,1,\n".repeat(30_000) + "p,b,1,1,60,1,1,20\u00b0C",
                        30_002)
                .forEach((text, line) -> assertThatThrownBy(
                                () -> Bundle.read(text.getBytes(StandardCharsets.ISO_8859_1), NOW, Bounds.OFFLINE))
                        .hasMessageStartingWith("line " + line + ": this is not UTF-8"));
    }

    @Test
    void aNameCannotHoldABlankBrailleCellOrGrowPastItsLimit() {
        assertThatThrownBy(() -> judge(HEADER + "p,a\u2800,1,1,60,1,1")).hasMessageContaining("U+2800");
        assertThatThrownBy(() -> judge(HEADER + "p," + "\u095b".repeat(90) + ",1,1,60,1,1"))
                .hasMessageContaining("a name has 1 to 100 characters");
    }

    @Test
    void aTimeNeedsItsZoneAndMayBeTwoSecondsAhead() {
        Map.of(
                        "2027-01-02T11:59:30Z",
                        "30",
                        "2027-01-02 13:59:29.75 +02:00",
                        "30.25",
                        "2027/1/2 11:59 UTC",
                        "60",
                        "1798891170",
                        "30",
                        "1798891170.5",
                        "29.5",
                        "2027-01-02T12:00:02Z",
                        "0")
                .forEach((time, age) -> assertThat(
                                first(TIMED + "p,a,1," + time + ",60,1,1").ageSeconds())
                        .as(time)
                        .isEqualTo(age));
        Map.of(
                        "2027-01-02T12:00:02.001Z",
                        "this time is in the future",
                        "2027-01-02 11:59:30",
                        "this time has no zone",
                        "02/01/2027 11:59",
                        "expected a time with the year first",
                        "1798891170000",
                        "this looks like Unix milli",
                        "2027-02-30T00:00:00Z",
                        "there is no such date")
                .forEach((time, why) -> refuses(
                        TIMED + "p,a,1," + time + ",60,1,1", "line 2, column observed_at, '" + time + "': " + why));
        refuses(
                "age_seconds," + TIMED + "5,p,a,1,1798891170,60,1,1",
                "line 2, column observed_at, '1798891170': the row gives age_seconds too");
    }

    @Test
    void jsonRowsGetTheSameChecks() {
        String row =
                "{'signal': 'p', 'source': 'a', 'value': 0.10000000000000000001, 'age_seconds': '5', 'observed_at': null,"
                        + " 'max_age_seconds': 60, 'tolerance_pct': '1%', 'quorum': 2.0}";
        Result same = judge(HEADER + "p,a,0.10000000000000000001,5,60,1,2");
        assertThat(judge(("\ufeff [" + row + "]").replace('\'', '"'))).isEqualTo(same);
        assertThat(judge(("{'rows': [" + row + "]}").replace('\'', '"'))).isEqualTo(same);

        Map.of(
                        row.replace("2.0", "3"),
                        "row 2, field quorum, '3': row 1 gives 2",
                        row.replace("'5'", "-5"),
                        "row 2, field age_seconds, '-5'",
                        row.replace("'5'", "'3,500'"),
                        "row 2, field age_seconds, '3,500': this could be",
                        row.replace("quorum", "quorom"),
                        "row 2, field quorom: unknown field",
                        row.replace("observed_at", "value"),
                        "row 2, field value: this field is given twice",
                        row.replace("'a'", "['a']"),
                        "row 2, field source: expected a string or a number",
                        "{}",
                        "row 2, field signal: a value is required",
                        "7",
                        "row 2: expected an object",
                        row.replace("'5'", "NaN"),
                        "not valid JSON at line 1, column",
                        row + "] [",
                        "expected a list of rows")
                .forEach((second, why) -> refuses(("[" + row + "," + second + "]").replace('\'', '"'), why));
        refuses("{\"rows\": [], \"require\": []}", "require: expected a list of rows");
        refuses(("[" + row).replace('\'', '"'), "not valid JSON");
    }

    @Test
    void aBundlePastItsBoundsIsRefusedBeforeItsRowsAreRead() {
        var bounds = new Bounds(5000, 3);
        BiConsumer<String, String> tooLarge =
                (rows, why) -> assertThatThrownBy(() -> Bundle.read(rows.getBytes(UTF_8), NOW, bounds))
                        .hasMessageContaining(why);

        tooLarge.accept("x".repeat(5001), "limit of 5000 bytes");
        tooLarge.accept("x\n".repeat(200), "200 lines, and the limit is 3 rows");
        tooLarge.accept(EXAMPLE, "limit of 3 rows");
        refuses(
                "signature," + HEADER + "00,p,a,1,1,60,1,1\n".repeat(20_001),
                "the bundle has more than the limit of 20000 signed rows");
    }
}
