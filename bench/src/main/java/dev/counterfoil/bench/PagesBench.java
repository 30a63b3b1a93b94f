package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Serve;
import dev.counterfoil.database.PrivateFiles;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** Every page, as a signed-in operator whose one agent has made very many payments. */
final class PagesBench {
    private static final int ROUNDS = 60;
    private static final int WARMING = 20;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private PagesBench() {}

    static String run(int payments) throws IOException {
        Path folder = Files.createTempDirectory("counterfoil-pages");
        try (var postgres = Rig.durablePostgres();
                var chain = Devnet.start()) {
            var operator = postgres.operator("bench");
            // The made-up payments go into blocks that the indexer has already read twice, so that it leaves them
            // there.
            long head = chain.blocks().mine(200);
            try (Serve first = Serve.start(folder, chain.url().toString(), "--database", postgres.superuserUrl())) {
                first.process().await("its index", () -> !postgres.sql(
                                "select 1 from chain.cursor where confirmed_to > ?", head - 50)
                        .isEmpty());
            }
            new WatchBench(postgres).load(chain, operator.id(), 1, payments);
            try (Serve serve = Serve.start(
                    folder, chain.url().toString(), "--database", postgres.superuserUrl(), "--signer-port", "0")) {
                var api = new Client(serve.url(), operator.token());
                serve.process().await("the scores", () -> api.get("/api/score?agent=a1&partial=true")
                        .body()
                        .contains("\"payments\":" + payments));
                String check = "";
                for (int i = 0; i < 100; i++) {
                    check = api.check("a1", Devnet.FACILITATOR, "0.01")
                            .json()
                            .path("id")
                            .asText();
                }
                var table = new StringBuilder("| Page | First | Median | Slowest | Bytes |\n|---|--:|--:|--:|--:|\n");
                for (String page : List.of(
                        "/",
                        "/agents/a1",
                        "/gate agent=a1&amount_usd=1&payee=" + Devnet.FACILITATOR,
                        "/inputs",
                        "/receipts/" + check,
                        "/docs",
                        "/desk/agents",
                        "/desk/agent?name=a1",
                        "/desk/policies",
                        "/desk/policies do=backtest&budget=5&period=P1D&agent=a1&days=30",
                        "/desk/decisions",
                        "/desk/watch",
                        "/desk/payments",
                        "/desk/canaries",
                        "/desk/alerts",
                        "/desk/proxy")) {
                    table.append(time(serve.url(), api.signIn(), page.split(" ", 2)));
                }
                return table.toString();
            }
        } finally {
            PrivateFiles.deleteTree(folder);
        }
    }

    /** A path, and perhaps a form to post to it. */
    private static String time(String url, String cookie, String[] page) {
        var request = HttpRequest.newBuilder(URI.create(url + page[0]))
                .header("Cookie", cookie)
                .header("Origin", url);
        if (page.length > 1) {
            request.header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString(page[1]));
        }
        long[] millis = new long[ROUNDS];
        int bytes = 0;
        for (int i = 0; i < ROUNDS; i++) {
            long began = System.nanoTime();
            HttpResponse<String> answer = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                    .join();
            millis[i] = (System.nanoTime() - began) / 1_000_000;
            bytes = answer.body().length();
            if (answer.statusCode() != 200 || (i == ROUNDS - 1 && answer.body().contains("Not shown:"))) {
                throw new IllegalStateException(
                        page[0] + " is not whole: " + answer.body().replaceAll("(?s).*<main>", ""));
            }
        }
        long[] warm = LongStream.of(millis).skip(WARMING).sorted().toArray();
        return "| `%s`%s | %d ms | %d ms | %d ms | %,d |\n"
                .formatted(
                        page[0].replaceAll("/[0-9a-f-]{36}", "/ID"),
                        page.length > 1 ? ", posted" : "",
                        millis[0],
                        warm[warm.length / 2],
                        warm[warm.length - 1],
                        bytes);
    }
}
