package dev.counterfoil.proxy.setup;

import dev.counterfoil.core.proxy.Masks;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.proxy.rules.Rule;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One version of a connection, with its credential open and the rules that apply to it. */
public final class Connection {
    /** Their values turn up in ordinary answers, so masking them would corrupt those. */
    private static final Pattern NO_SECRET = Pattern.compile("accept(-.*)?|content-type|user-agent|.*-(version|beta)");

    public final String name;
    public final int version;
    public final Terms terms;
    public final Target prefix;
    public final List<Rule> rules;
    public final Masks masks;

    /** Null if the credential cannot be opened with this process's key. */
    public final @Nullable Map<String, String> headers;

    final boolean hasCredential;

    /** What is stored in clear, recorded and shown. */
    @RegisterForReflection(targets = {Shown.class, Terms.class})
    public record Shown(Terms terms, List<String> headerNames, Map<String, String> plainHeaders) {
        /** What its credential is sealed for. */
        String place(long operator, String name) {
            return operator + " " + name + " " + terms.prefix();
        }
    }

    Connection(String name, int version, Shown shown, @Nullable Map<String, String> credential, List<Rule> all) {
        this.name = name;
        this.version = version;
        this.terms = shown.terms;
        this.prefix = Target.parse(terms.prefix());
        this.rules = all.stream().filter(rule -> rule.appliesTo(name)).toList();
        this.hasCredential = !shown.headerNames.isEmpty();
        var added = new TreeMap<>(Objects.requireNonNullElse(credential, Map.of()));
        this.masks = new Masks(added.entrySet().stream()
                .filter(header -> !NO_SECRET.matcher(header.getKey()).matches())
                .map(Map.Entry::getValue)
                .toList());
        shown.plainHeaders.forEach(added::putIfAbsent);
        this.headers = credential == null ? null : added;
    }

    /** Whether anything could refuse a call for what its body says. */
    public boolean guarded() {
        return terms.mcp() == null ? !rules.isEmpty() : terms.mcp();
    }

    /** A credential crosses no network in clear but one that the admin has listed. */
    public boolean needsListedAddress() {
        return hasCredential && !prefix.origin().tls();
    }
}
