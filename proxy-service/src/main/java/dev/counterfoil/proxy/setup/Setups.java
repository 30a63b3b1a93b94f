package dev.counterfoil.proxy.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.proxy.keys.Vault;
import dev.counterfoil.proxy.rules.Rule;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Each operator's present connections and rules, from memory for as long as changes are heard. */
@Singleton
public class Setups {
    /** Notified with an operator's id. */
    static final String CHANGED = "proxy";

    private final Pool pool;
    private final Vault vault;
    private final LiveCache<Long, Setup> setups;

    Setups(Pool pool, Vault vault, Notifications notifications) {
        this.pool = pool;
        this.vault = vault;
        this.setups = new LiveCache<>(notifications, 10_000, this::load);
        notifications.on(CHANGED, operator -> setups.drop(Long.valueOf(operator)));
    }

    public Uni<Setup> of(long operator) {
        return setups.get(operator);
    }

    private Uni<Setup> load(Long operator) {
        return Sql.of(
                        "select * from proxy.setting where operator_id = $1 and document is not null order by position, name")
                .with(operator)
                .list(pool, Settings.Stored::of)
                .map(all -> {
                    List<Rule> rules = all.stream()
                            .filter(each -> each.kind() == Settings.Kind.RULE)
                            .map(each -> new Rule(
                                    each.name(), each.version(), Json.read(each.document(), Rule.Source.class)))
                            .toList();
                    return new Setup(
                            all.stream()
                                    .filter(each -> each.kind() == Settings.Kind.CONNECTION)
                                    .sorted(Comparator.comparing(Settings.Stored::name))
                                    .map(each -> connection(operator, each, rules))
                                    .toList(),
                            rules);
                });
    }

    private Connection connection(long operator, Settings.Stored stored, List<Rule> rules) {
        var shown = Json.read(stored.document(), Connection.Shown.class);
        Map<String, String> credential = Optional.ofNullable(stored.sealed())
                .flatMap(bytes -> vault.open(bytes.getBytes(), shown.place(operator, stored.name())))
                .map(opened -> Json.read(opened, JsonNode.class)
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, header -> header.getValue().asText())))
                .orElse(null);
        return new Connection(stored.name(), stored.version(), shown, credential, rules);
    }
}
