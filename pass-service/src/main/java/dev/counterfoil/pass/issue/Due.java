package dev.counterfoil.pass.issue;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.pass.Conduct;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.pass.PassDefinition;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Measurement.Measured;
import dev.counterfoil.core.value.Measurement.NotMeasured;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Columns;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An agent whose checks must be taken, with what the other services have stored of it.
 *
 * @param rows of {@link Sweep}: one for each wallet, or one with none
 */
record Due(List<Row> rows) {
    private Row agent() {
        return rows.get(0);
    }

    String subject() {
        return agent().getString("subject");
    }

    @Nullable
    Long operator() {
        return agent().getLong("operator_id");
    }

    /** Zero if it is new. */
    long revision() {
        return Objects.requireNonNullElse(agent().getLong("revision"), 0L);
    }

    long fingerprint() {
        return agent().getLong("fingerprint");
    }

    /** Whether it has a Pass, and something other than time has changed. */
    boolean changed() {
        return agent().getBoolean("changed");
    }

    boolean covered() {
        return agent().getBoolean("covered");
    }

    boolean registered() {
        return operator() == null;
    }

    List<Address> wallets() {
        return walletRows().map(row -> Sql.address(row, "wallet")).toList();
    }

    private Stream<Row> walletRows() {
        return rows.stream().filter(row -> row.getValue("wallet") != null);
    }

    private <T> Map<Address, T> byWallet(Function<Row, T> reader) {
        return walletRows().collect(Collectors.toMap(row -> Sql.address(row, "wallet"), reader));
    }

    Pass.Holder holder(ChainProfile chain) {
        if (!registered()) {
            return new Pass.Holder(
                    agent().getString("sub"), chain.id(), wallets(), null, agent().getBoolean("published"));
        }
        var registration = new Pass.Registration(
                Objects.requireNonNull(chain.registries()).identity(),
                Columns.whole(agent(), "token_id").toString(),
                Sql.address(agent(), "owner"));
        // The token, as CAIP-19 names one.
        String sub = chain.caip2() + "/erc721:" + registration.registry() + "/" + registration.id();
        return new Pass.Holder(sub, chain.id(), wallets(), registration, true);
    }

    /** As much of an enrolment as its payments are found by. */
    Agent.Enrolled enrolment() {
        return new Agent.Enrolled(
                agent().getLong("agent_id"), Objects.requireNonNull(operator()), "", null, false, wallets());
    }

    Measurement<Integer> storedLevel(Sources sources) {
        return sources.levelsAt().equals(Instant.EPOCH)
                ? new NotMeasured<>("levels are being judged for the first time")
                : measured(agent().getInteger("level"), "levels", sources.levelsAt(), sources.block());
    }

    Measurement<Conduct> conduct(Sources sources) {
        Row row = agent();
        if (!Boolean.TRUE.equals(row.getBoolean("scored")) || !scoredWallets().equals(Set.copyOf(wallets()))) {
            return new NotMeasured<>("its payments have not all been scored yet");
        } else if (rows.stream().anyMatch(wallet -> Boolean.TRUE.equals(wallet.getBoolean("watch_behind")))) {
            return new NotMeasured<>("new payments are not being scored");
        }
        Instant paidAt = Sql.nullable(row, "last_payment_at", Sql::time);
        var conduct = new Conduct(
                Objects.requireNonNullElse(Sql.nullable(row, "history_since", Sql::time), sources.watchedAt()),
                paidAt == null
                        ? null
                        : new Conduct.Payment(paidAt, pattern(), Boolean.TRUE.equals(row.getBoolean("inherited"))),
                Sql.nullable(row, "last_line_at", Sql::time),
                row.getInteger("open_incidents"),
                Sql.nullable(row, "last_incident_at", Sql::time));
        return measured(conduct, "watch", sources.watchedAt(), sources.block());
    }

    private Set<Address> scoredWallets() {
        return Stream.of(agent().getDelegate().getArrayOfBuffers("present_wallets"))
                .map(wallet -> Address.of(wallet.getBytes()))
                .collect(Collectors.toSet());
    }

    private Conduct.Pattern pattern() {
        return switch (agent().getString("last_level")) {
            case "none" -> Conduct.Pattern.IN_CHARACTER;
            case "unscored" ->
                agent().getBoolean("last_in_dollars") ? Conduct.Pattern.UNSCORED : Conduct.Pattern.NOT_IN_DOLLARS;
            default -> Conduct.Pattern.OUT_OF_CHARACTER;
        };
    }

    Map<Address, Measurement<Integer>> unlimitedApprovals(Sources sources, Instant now) {
        return byWallet(row -> {
            Integer open = row.getInteger("unlimited_to_keys");
            if (row.getValue("blast_at") == null) {
                return new NotMeasured<>("it has not been measured yet");
            } else if (open == null) {
                return new NotMeasured<>("an allowance could not be read");
            } else if (open == 0 && !Boolean.TRUE.equals(row.getBoolean("blast_searched"))) {
                return new NotMeasured<>("its approvals of some listed token have been searched for less than 30 days");
            } else if (Boolean.TRUE.equals(row.getBoolean("blast_behind")) || !sources.approvalsAreFollowed(now)) {
                return new NotMeasured<>("new approvals are not being measured");
            }
            return measured(open, "blast radius", Sql.time(row, "blast_at"), row.getLong("blast_block"));
        });
    }

    /** The block of each wallet's newest indexed freeze or release; zero if there is none. */
    Map<Address, Long> freezeEvents() {
        return byWallet(row -> Objects.requireNonNullElse(row.getLong("freeze_block"), 0L));
    }

    List<Freezes.Reading> keptFreezes() {
        return agent().getValue("freezes") == null
                ? List.of()
                : List.of(Json.read(Sql.bytes(agent(), "freezes"), Freezes.Reading[].class));
    }

    static <T> Measurement<T> measured(T value, String method, Instant at, long block) {
        return new Measured<>(value, method, at, block, PassDefinition.ID);
    }
}
