package dev.counterfoil.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.value.Json;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RANGE_TOO_WIDE | 100   | 413 | -32614 | eth_getLogs is limited to a 100 range
            RANGE_TOO_WIDE | 10000 | 413 | -32614 | eth_getLogs is limited to a 10,000 range
            RANGE_TOO_WIDE | 0     | 200 | -32062 | Block range is too large
            RANGE_TOO_WIDE | 10    | 400 | -32600 | you can make eth_getLogs requests with up to a 10 block range.
            RANGE_TOO_WIDE | 10000 | 200 | -32602 | range 10001 exceeds limit of 10000
            RANGE_TOO_WIDE | 50000 | 200 | -32701 | exceed maximum block range: 50000
            RANGE_TOO_WIDE | 10000 | 400 | 35     | ranges over 10000 blocks are not supported on freetier
            RANGE_TOO_WIDE | 1000  | 200 | -32602 | query block range exceeds server limit, narrow your filter: 1000
            RANGE_TOO_WIDE | 5000  | 200 | -32602 | query exceeds max block range 5000
            RANGE_TOO_WIDE | 0     | 200 | -32005 | Requested range exceeds maximum RPC range limit
            TOO_LARGE      | 17    | 400 | -32602 | Log response size exceeded. This block range should work: [0x10, 0x20]
            TOO_LARGE      | 2     | 200 | -32005 | query returned more than 10000 results. Try with this block range [0x1, 0x2].
            TOO_LARGE      | 0     | 200 | -32602 | query returns too many logs, narrow your filter: 20000
            TOO_LARGE      | 6     | 200 | -32602 | query exceeds max results 20000, retry with the range 10-15
            TOO_LARGE      | 0     | 200 | -32005 | Too many logs requested. Max logs per response is 20000.
            PAST_HEAD      | 0     | 200 | -32602 | block range extends beyond current head block
            PAST_HEAD      | 0     | 200 | -32000 | invalid block range
            PAST_HEAD      | 0     | 200 | -32602 | invalid block range params
            RANGE_TOO_WIDE | 2000  | 200 | -32602 | invalid block range: over the limit of 2000
            PAST_HEAD      | 0     | 200 | -32014 | block not available
            PRUNED         | 0     | 200 | 4444   | pruned history unavailable
            PRUNED         | 0     | 200 | -32000 | old data not available due to pruning
            PRUNED         | 0     | 200 | -32602 | Block requested not found
            PRUNED         | 0     | 200 | -32701 | no
            RATE_LIMITED   | 0     | 200 | -32005 | limit exceeded
            RATE_LIMITED   | 0     | 200 | -32016 | over rate limit
            UNSUPPORTED    | 0     | 200 | -32602 | too many arguments, want at most 2
            UNSUPPORTED    | 0     | 200 | -32601 | the method does not exist
            UNAVAILABLE    | 0     | 503 | -32011 | no backend is currently healthy to serve traffic
            UNAVAILABLE    | 0     | 200 | -32603 | internal error
            UNAVAILABLE    | 0     | 401 | -32000 | bad key
            REVERTED       | 0     | 200 | 3      | execution reverted: rate limit exceeded
            REFUSED        | 0     | 200 | -32000 | something new
            """)
    void aRefusalIsToldByItsWordsAndNeverRepeatsThem(Kind kind, long hint, int status, int code, String message) {
        var response = Map.of("error", Map.of("code", code, "message", message + " hunter2"));

        RpcFailure failure = Refusals.classify(status, Json.MAPPER.valueToTree(response));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.hint().orElse(0)).isEqualTo(hint);
        assertThat(failure).hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"429, RATE_LIMITED", "413, TOO_LARGE", "502, UNAVAILABLE", "403, UNAVAILABLE", "200, UNAVAILABLE"})
    void aBodyThatIsNotJsonIsToldByItsStatus(int status, Kind kind) {
        assertThat(Refusals.classify(status, MissingNode.getInstance()).kind()).isEqualTo(kind);
    }
}
