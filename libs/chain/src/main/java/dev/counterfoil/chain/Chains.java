package dev.counterfoil.chain;

import dev.counterfoil.chain.rpc.Endpoint;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.value.InvalidInput;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The chains that this process has nodes for. */
public final class Chains implements AutoCloseable {
    private static final String SETTING = "counterfoil.rpc";
    private static final Pattern PREFIXED = Pattern.compile("(\\d{1,18})=(.*)");

    private final List<Chain> all;

    private Chains(List<Chain> all) {
        this.all = all;
    }

    /**
     * Blocks while it asks each bare URL for its chain id.
     *
     * @param urls each {@code URL} or {@code CHAIN_ID=URL}
     * @throws InvalidInput naming the setting to mend
     */
    public static Chains connect(Vertx vertx, List<String> urls, Map<String, ChainsConfig.Settings> configured) {
        if (urls.isEmpty()) {
            throw new InvalidInput("name at least one node's URL (COUNTERFOIL_RPC); there is no default").in(SETTING);
        }
        var nodes = new LinkedHashMap<Long, List<Endpoint>>();
        for (int i = 0; i < urls.size(); i++) {
            String entry = urls.get(i).strip();
            Matcher prefixed = PREFIXED.matcher(entry);
            try {
                var node = Endpoint.parse(prefixed.matches() ? prefixed.group(2) : entry);
                long id = prefixed.matches() ? Long.parseLong(prefixed.group(1)) : recognise(vertx, node);
                nodes.computeIfAbsent(id, first -> new ArrayList<>()).add(node);
            } catch (InvalidInput e) {
                throw e.in(SETTING + ", entry " + (i + 1));
            }
        }
        var profiles = new LinkedHashMap<ChainProfile, List<Endpoint>>();
        nodes.forEach((id, endpoints) -> profiles.put(ConfiguredProfile.of(id, configured), endpoints));
        if (profiles.keySet().stream().map(ChainProfile::name).distinct().count() < profiles.size()) {
            throw new InvalidInput("two chains have the same name").in("counterfoil.chains");
        }
        return new Chains(profiles.entrySet().stream()
                .map(chain -> Chain.open(vertx, chain.getKey(), chain.getValue()))
                .toList());
    }

    private static long recognise(Vertx vertx, Endpoint node) {
        try {
            return Rpc.chainIdOf(vertx, node).await().indefinitely();
        } catch (RpcFailure e) {
            throw new InvalidInput(node + " did not give its chain id (" + e.getMessage()
                    + "); check the URL, or write CHAIN_ID=URL to start while the node is down");
        }
    }

    /** In the order that they were configured. */
    public List<Chain> all() {
        return all;
    }

    /** By {@code 8453}, {@code base} or {@code eip155:8453}. */
    public Optional<Chain> find(String idOrNameOrCaip2) {
        return all.stream()
                .filter(chain -> chain.profile().name().equalsIgnoreCase(idOrNameOrCaip2)
                        || chain.profile().caip2().equals(idOrNameOrCaip2)
                        || Long.toString(chain.profile().id()).equals(idOrNameOrCaip2))
                .findFirst();
    }

    /** The chain that a request names or, if it names none, the only one. Throws {@link InvalidInput} otherwise. */
    public Chain choose(@Nullable String named) {
        boolean unnamed = named == null || named.isEmpty();
        if (unnamed && all.size() == 1) {
            return all.get(0);
        }
        return find(Objects.requireNonNullElse(named, "")).orElseThrow(() -> new InvalidInput(all.stream()
                        .map(chain ->
                                chain.profile().name() + " (" + chain.profile().id() + ")")
                        .collect(Collectors.joining(", ", "name one of the chains that are followed here: ", "")))
                .in("chain"));
    }

    public Optional<Chain> byId(long id) {
        return all.stream().filter(chain -> chain.profile().id() == id).findFirst();
    }

    @Override
    public void close() {
        all.forEach(Chain::close);
    }
}
