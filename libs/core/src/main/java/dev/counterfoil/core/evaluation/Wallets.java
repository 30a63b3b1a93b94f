package dev.counterfoil.core.evaluation;

import dev.counterfoil.core.table.Row;
import dev.counterfoil.core.table.Table;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.io.IOException;
import java.io.InputStream;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The wallets of a file of transfers. Each sender is taken for one agent. */
public final class Wallets {
    public static final int MOST_ROWS = 3_000_000;

    private static final Table TABLE =
            new Table(List.of("time_utc", "from", "to", "amount_usd"), List.of("token"), List.of("amount_usd"));

    private final Map<String, Address> addresses = new HashMap<>();
    private final Map<Address, List<Event>> events = new HashMap<>();
    private int rows;
    private int syntheticRows;
    private int unpricedRows;

    private Wallets() {}

    public static Wallets read(InputStream csv) throws IOException {
        var wallets = new Wallets();
        TABLE.read(csv, wallets::add);
        if (wallets.rows == 0) {
            throw new InvalidInput("the file has a header and no transfers");
        }
        return wallets;
    }

    private void add(Row row) {
        if (++rows > MOST_ROWS) {
            throw new InvalidInput("a file holds at most " + MOST_ROWS + " transfers; split it by sender");
        }
        long time = row.time("time_utc").getEpochSecond();
        Address from = row.read("from", text -> addresses.computeIfAbsent(text, Address::parse));
        Address to = row.read("to", text -> addresses.computeIfAbsent(text, Address::parse));
        Usd amount = row.text("amount_usd").isEmpty()
                ? null
                : row.number("amount_usd", dollars -> Usd.of(dollars.setScale(6, RoundingMode.UP)));
        syntheticRows += row.text("token").equals(Synthetic.TOKEN) ? 1 : 0;
        unpricedRows += amount == null ? 1 : 0;
        if (!from.equals(to)) {
            events.computeIfAbsent(from, unused -> new ArrayList<>(1)).add(new Event(time, true, to, amount));
            events.computeIfAbsent(to, unused -> new ArrayList<>(1)).add(new Event(time, false, from, amount));
        }
    }

    int unpricedRows() {
        return unpricedRows;
    }

    int syntheticRows() {
        return syntheticRows;
    }

    /** Each wallet that paid, with its transfers in time order. Those of one second keep the file's order. */
    SortedMap<Address, List<Event>> payers() {
        SortedMap<Address, List<Event>> payers = new TreeMap<>();
        events.forEach((wallet, its) -> {
            if (its.stream().anyMatch(Event::isPayment)) {
                its.sort(Comparator.comparingLong(Event::time));
                payers.put(wallet, its);
            }
        });
        return payers;
    }
}
