package dev.counterfoil.proxy.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.canary.Digest;
import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.proxy.Message;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.uri.Percent;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.proxy.wire.Headers;
import dev.counterfoil.recorder.CanaryHit;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds planted keys, URLs and tools in what agents send, by their hashes and names, and reports them as hits. */
@Singleton
class Decoys {
    private static final int SHORTEST = 16;
    private static final Pattern WORD = Pattern.compile("[\\w.~+/-]{" + SHORTEST + ",}+=*");
    private static final Pattern URL = Pattern.compile("https?://[!#-&(-;=?-\\[\\]-~]{1,2048}+");

    private final Pool pool;
    private final LiveCache<Boolean, Planted> planted;

    record Plant(UUID id, long operator) {}

    /** Every operator's. Whoever sends a decoy's text knows it, but a tool's name counts only for its own operator. */
    record Planted(Map<String, List<Plant>> byDigest, Map<String, List<Plant>> byName) {
        /** The plants that a request touches, and how. It may run off the event loop. */
        Map<Plant, String> touchedBy(Passage passage, byte[] body) {
            var touched = new HashMap<Plant, String>();
            Message message = passage.message;
            if (message != null && message.tool() != null && passage.agent != null) {
                Stream.of(
                                message.tool(),
                                passage.connection == null
                                        ? ""
                                        : Terms.namespaced(passage.connection.name, message.tool()))
                        .flatMap(name -> byName.getOrDefault(name, List.of()).stream())
                        .filter(plant -> plant.operator == passage.agent().operator())
                        .forEach(plant -> touched.put(plant, "as the tool that it called"));
            }
            if (byDigest.isEmpty()) {
                return touched;
            }
            Target target = passage.target;
            if (target != null) {
                find(target.toString(), "as its URL", touched);
                find(target.origin().origin() + target.path(), "as its URL", touched);
                search(target.path().replace('/', ' '), "in its path", touched);
                search(Percent.decoded(Objects.requireNonNullElse(target.query(), "")), "in its query", touched);
            }
            passage.request
                    .headers()
                    .forEach(header -> search(Headers.plain(header.getValue()), "in a header", touched));
            search(new String(body, UTF_8).replace("\\/", "/").replace("\\n", " "), "in its body", touched);
            return touched;
        }

        private void search(String text, String where, Map<Plant, String> touched) {
            if (text.length() >= SHORTEST) {
                Stream.concat(WORD.matcher(text).results(), URL.matcher(text).results())
                        .forEach(found -> find(found.group().replaceFirst("[.,;)\\]]+$", ""), where, touched));
            }
        }

        private void find(String text, String where, Map<Plant, String> touched) {
            byDigest.getOrDefault(Digest.of(text).text(), List.of())
                    .forEach(plant -> touched.putIfAbsent(plant, where));
        }
    }

    Decoys(Pool pool, Notifications notifications) {
        this.pool = pool;
        this.planted = new LiveCache<>(notifications, 1, all -> load());
        notifications.on(CanaryHit.PLANTS_CHANGED, operator -> planted.dropAll());
    }

    Uni<Planted> planted() {
        return planted.get(true);
    }

    /** Another operator's agent is not named. */
    Uni<Void> report(Map<Plant, String> touched, Agents.@Nullable Agent agent) {
        Uni<Void> reported = Uni.createFrom().voidItem();
        for (var each : touched.entrySet()) {
            String who = agent != null && agent.operator() == each.getKey().operator
                    ? "agent " + agent.name()
                    : "someone who is not your agent";
            String detail = "A request to the proxy from %s had it %s.".formatted(who, each.getValue());
            reported = reported.call(
                    () -> new CanaryHit(each.getKey().id, UUID.randomUUID().toString(), Trigger.PROXY_CALL, detail)
                            .report(pool));
        }
        return reported;
    }

    private Uni<Planted> load() {
        return Sql.of("select * from proxy.decoy")
                .list(pool, row -> row)
                .map(rows -> new Planted(by("sha256", rows), by("name", rows)));
    }

    private static Map<String, List<Plant>> by(String column, List<Row> rows) {
        return rows.stream()
                .filter(row -> row.getString(column) != null)
                .collect(Collectors.groupingBy(
                        row -> row.getString(column),
                        Collectors.mapping(
                                row -> new Plant(row.getUUID("id"), row.getLong("operator_id")), Collectors.toList())));
    }
}
