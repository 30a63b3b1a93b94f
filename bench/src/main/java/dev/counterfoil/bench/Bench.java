package dev.counterfoil.bench;

import java.io.IOException;
import java.time.Duration;

/** Runs one benchmark and prints its figures as Markdown. Progress goes to standard error. */
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "gate" ->
                System.out.println(GateBench.run(
                        new Market.Size(1000, 10_000, 100_000),
                        Duration.ofSeconds(arguments.length > 1 ? Long.parseLong(arguments[1]) : 10),
                        arguments.length > 2 ? Integer.parseInt(arguments[2]) : 5));
            case "freshness" -> System.out.println(FreshnessBench.run(20));
            default -> {
                System.err.println("usage: bench/run gate [SECONDS [ROUNDS]] | bench/run freshness");
                System.exit(2);
            }
        }
    }
}
