package dev.counterfoil.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** Runs one benchmark and prints its figures as Markdown. Progress goes to standard error. */
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "gate" ->
                System.out.println(GateBench.run(
                        new Market.Size(1000, 10_000, 100_000),
                        Duration.ofSeconds(number(arguments, 1, 10)),
                        number(arguments, 2, 5)));
            case "freshness" -> System.out.println(FreshnessBench.run(20));
            case "inputs" ->
                System.out.println(InputsBench.run(number(arguments, 1, 1_000_000), number(arguments, 2, 5)));
            case "backfill" ->
                System.out.println(BackfillBench.run(
                        number(arguments, 1, 200_000), number(arguments, 2, 5), number(arguments, 3, 3)));
            case "scale" -> System.out.println(ScaleBench.run(number(arguments, 1, 100)));
            case "blast" -> System.out.println(BlastBench.run(number(arguments, 1, 10_000)));
            case "watch" -> System.out.println(WatchBench.run(number(arguments, 1, 1_000_000)));
            case "ledger" -> System.out.println(LedgerBench.run(number(arguments, 1, 10_000_000)));
            case "proxy" ->
                System.out.println(
                        ProxyBench.run(Duration.ofSeconds(number(arguments, 1, 10)), number(arguments, 2, 5)));
            case "signer" ->
                System.out.println(
                        SignerBench.run(Duration.ofSeconds(number(arguments, 1, 10)), number(arguments, 2, 5)));
            case "pages" -> System.out.println(PagesBench.run(number(arguments, 1, 100_000)));
            case "canary" -> System.out.println(CanaryBench.run(number(arguments, 1, 10_000)));
            default -> {
                System.err.println("usage: bench/run BENCHMARK; the top of that script lists them");
                System.exit(2);
            }
        }
    }

    private static int number(String[] arguments, int index, int otherwise) {
        return arguments.length > index ? Integer.parseInt(arguments[index]) : otherwise;
    }
}
