package dev.counterfoil.gate.budget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Money that was allowed and has not been seen on chain yet.
 *
 * @param id that of the check which made it
 * @param nonce of the EIP-3009 authorization that will move it, if the caller said
 * @param wallet the payer, if the signer made it
 * @param binding whether the signer may have signed for it, so that only the chain can end it
 */
public record Hold(
        UUID id,
        Spender spender,
        Usd amount,
        Instant expiresAt,
        @Nullable Bytes32 nonce,
        @Nullable Address wallet,
        boolean binding) {
    static Hold of(Row row) {
        var spender = new Spender(
                row.getLong("operator_id"),
                row.getLong("agent_id"),
                row.getLong("chain_id"),
                row.getBoolean("testnet"),
                Sql.address(row, "payee"),
                new String(Sql.bytes(row, "connection"), UTF_8));
        return new Hold(
                row.getUUID("id"),
                spender,
                Sql.usd(row, "usd"),
                Sql.time(row, "expires_at"),
                Sql.nullable(row, "nonce", Sql::word),
                Sql.nullable(row, "wallet", Sql::address),
                row.getBoolean("binding"));
    }
}
