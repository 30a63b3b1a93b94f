package dev.counterfoil.indexer.registry;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.platform.database.Sql;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An event of the reputation or the validation registry, and the table that has a column for each of its parameters. */
public enum EventTable {
    FEEDBACK(
            "NewFeedback",
            "uint256 indexed token_id, address indexed client, uint64 feedback_index, int128 value,"
                    + " uint8 value_decimals, string indexed tag1_hash, string tag1, string tag2, string endpoint,"
                    + " string uri, bytes32 hash"),
    FEEDBACK_REVOCATION(
            "FeedbackRevoked", "uint256 indexed token_id, address indexed client, uint64 indexed feedback_index"),
    FEEDBACK_RESPONSE(
            "ResponseAppended",
            "uint256 indexed token_id, address indexed client, uint64 feedback_index, address indexed responder,"
                    + " string uri, bytes32 hash"),
    VALIDATION_REQUEST(
            "ValidationRequest",
            "address indexed validator, uint256 indexed token_id, string uri, bytes32 indexed request_hash"),
    VALIDATION_RESPONSE(
            "ValidationResponse",
            "address indexed validator, uint256 indexed token_id, bytes32 indexed request_hash, uint8 response,"
                    + " string uri, bytes32 hash, string tag");

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
    private final List<Parameter> parameters;

    @SuppressWarnings("ImmutableEnumChecker") // A record of one string.
    private final Bytes32 topic;

    /** A log, and its parameters in order as they are stored. */
    record Decoded(Log log, List<Object> values) {}

    private record Parameter(String type, boolean indexed, String column) {
        static Parameter of(String declaration) {
            String[] words = declaration.split(" ", -1);
            return new Parameter(words[0], words.length == 3, words[words.length - 1]);
        }

        String sqlType() {
            return type.equals("uint8") ? "int" : type.contains("int") ? "numeric" : "bytea";
        }

        /** Null if the word is no value of the type. An indexed string is its hash, and is kept as that. */
        @Nullable
        Object read(byte[] word) {
            var unsigned = new BigInteger(1, word);
            return switch (type) {
                case "uint256" -> unsigned;
                case "uint64" -> unsigned.bitLength() <= 64 ? unsigned : null;
                case "uint8" -> unsigned.bitLength() <= 8 ? unsigned.intValue() : null;
                case "int128" -> new BigInteger(word).bitLength() < 128 ? new BigInteger(word) : null;
                case "address" -> unsigned.bitLength() <= 160 ? Arrays.copyOfRange(word, 12, Words.SIZE) : null;
                default -> word;
            };
        }
    }

    EventTable(String event, String declarations) {
        this.parameters = Stream.of(declarations.split(", ")).map(Parameter::of).toList();
        this.topic =
                Abi.hash(parameters.stream().map(Parameter::type).collect(Collectors.joining(",", event + "(", ")")));
    }

    /** Every table of the {@code chain} schema that holds the registries' logs, by block and log index. */
    public static List<String> allTables() {
        return Stream.concat(
                        Stream.of("registry_event", "malformed_log"),
                        Stream.of(values()).map(EventTable::table))
                .toList();
    }

    Bytes32 topic() {
        return topic;
    }

    private String table() {
        return name().toLowerCase(Locale.ROOT);
    }

    Address emitter(ChainProfile.Registries registries) {
        return this == VALIDATION_REQUEST || this == VALIDATION_RESPONSE
                ? registries.validation()
                : registries.reputation();
    }

    /** Empty if the log has not this event's shape. It throws for no log. */
    Optional<Decoded> decode(Log log) {
        if (log.topics().size()
                != 1 + parameters.stream().filter(Parameter::indexed).count()) {
            return Optional.empty();
        }
        byte[] data = log.bytes();
        List<Object> values = new ArrayList<>(parameters.size());
        int nextTopic = 1;
        int nextWord = 0;
        for (Parameter parameter : parameters) {
            Object value;
            if (parameter.indexed()) {
                value = parameter.read(log.topics().get(nextTopic++).bytes());
            } else if (parameter.type().equals("string")) {
                value = Words.bytes(data, nextWord++);
            } else {
                byte[] word = Words.word(data, nextWord++);
                value = word == null ? null : parameter.read(word);
            }
            if (value == null) {
                return Optional.empty();
            }
            values.add(value);
        }
        return Optional.of(new Decoded(log, values));
    }

    /** The rows are in order, each once. Gives the number that were not there yet. */
    int store(Commit commit, List<Decoded> rows) {
        var columns = new StringJoiner(", ");
        var arrays = new StringJoiner(", ");
        for (int i = 0; i < parameters.size(); i++) {
            columns.add(parameters.get(i).column());
            arrays.add("unnest($" + (i + 5) + "::" + parameters.get(i).sqlType() + "[])");
        }
        boolean others = commit.holdsAny(
                table(),
                rows.get(0).log().block(),
                rows.get(rows.size() - 1).log().block());
        Sql insert = commit.sql("""
                        insert into chain.%s (chain_id, block, log_index, tx_hash, %s)
                        select $1, unnest($2::bigint[]), unnest($3::int[]), unnest($4::bytea[]), %s
                        %s""".formatted(table(), columns, arrays, others ? "on conflict do nothing" : ""))
                .column(rows, row -> row.log().block())
                .column(rows, row -> (int) row.log().index())
                .column(rows, row -> row.log().txHash());
        IntStream.range(0, parameters.size())
                .forEach(i -> insert.column(rows, row -> row.values().get(i)));
        return commit.run(insert);
    }
}
