package dev.counterfoil.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.value.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One run of wrk over 64 connections. Latencies are in microseconds. */
record Wrk(long requests, long micros, long bytes, long errors, long p50, long p99) {
    /** Fails unless every request got a 2xx answer. */
    static Wrk run(String url, Path requests, Duration length) {
        String script = Product.home().resolve("bench/requests.lua").toString();
        Child wrk = Child.start(
                "wrk",
                Map.of(),
                List.of(
                        "wrk",
                        "-t1",
                        "-c64",
                        "-d" + length.toSeconds(),
                        "--timeout",
                        "30",
                        "-s",
                        script,
                        url,
                        "--",
                        requests.toString()));
        wrk.handle().onExit().join();
        if (wrk.exitCode() != 0) {
            throw new IllegalStateException("wrk failed: " + wrk);
        }
        Wrk result = Json.read(wrk.out().substring(wrk.out().lastIndexOf('{')).getBytes(UTF_8), Wrk.class);
        if (result.errors() > 0) {
            throw new IllegalStateException("some requests failed: " + wrk);
        }
        return result;
    }

    long perSecond() {
        return requests * 1_000_000 / micros;
    }
}
