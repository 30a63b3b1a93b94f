package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Service;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Abi;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import dev.counterfoil.testkit.rpc.RpcFront;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The calls that one sweep of the blast radius makes. It stops unless the sweep finds all that was planted. */
final class BlastBench {
    /** With USDC, as many tokens and well-known spenders as are listed on Base. */
    private static final List<String> TOKENS = List.of("A", "B", "C", "D");

    private static final int FURTHER_SPENDERS = 2;
    private static final Usd BALANCE = Usd.parse("25");

    /** FiatToken's mapping of balances. */
    private static final int BALANCES_SLOT = 9;

    private BlastBench() {}

    static String run(int size) {
        try (Devnet chain = Devnet.start();
                RpcFront node = RpcFront.before(chain.url());
                TestPostgres postgres = TestPostgres.start()) {
            Map<String, String> settings = listing(chain);
            List<Address> wallets = plant(chain, size);
            postgres.sql(
                    """
                    with wallets as (select row_number() over () n, hex from unnest(string_to_array(?, ',')) hex),
                    agents as (insert into gate.agent (operator_id, name) select ?, 'a' || n from wallets returning *)
                    insert into gate.wallet (operator_id, agent_id, address)
                    select operator_id, id, decode(substr(hex, 3), 'hex') from agents join wallets on name = 'a' || n""",
                    wallets.stream().map(Address::hex).collect(Collectors.joining(",")),
                    postgres.operator("bench").id());
            try (var blast = Service.start(
                    "blast-service", postgres.url(ServiceRole.BLAST), node.url().toString(), settings)) {
                // Newly covered wallets are all due, so the first sweep starts by itself.
                for (int part = 1; part <= 10; part++) {
                    long enough = (long) size * part / 10;
                    blast.process()
                            .await(
                                    "the sweep",
                                    () -> count(postgres, "blast.wallet where record_id is not null") >= enough);
                }
            }
            require(postgres, "'$.content.balances[1] ? (@.usd == \"" + BALANCE + "\")'", size / 10 * 7L);
            require(postgres, "'$.content ? (@.unlimited_to_keys == 1)'", size / 50);
            require(postgres, "'$.content ? (@.allowances.size() > 0)'", size / 10);
            require(postgres, "'$.content ? (@.kind == \"delegated\" && @.sweeper == false)'", size / 10);
            require(postgres, "'$.content ? (@.search.complete == true)'", size);
            long logs = node.calls("eth_getLogs");
            return """
                    | Wallets | Calls beyond the log scan | Of them eth_call | Calls for logs |
                    |--:|--:|--:|--:|
                    | %,d | %d | %d | %d |
                    """.formatted(size, node.calls() - logs, node.calls("eth_call"), logs);
        }
    }

    private static Map<String, String> listing(Devnet chain) {
        var settings = new HashMap<String, String>();
        settings.put("COUNTERFOIL_CHAINS_LOCAL_ID", "" + Devnet.CHAIN_ID);
        for (String symbol : TOKENS) {
            String token = "COUNTERFOIL_CHAINS_LOCAL_TOKENS_" + symbol;
            settings.put(token + "_ADDRESS", chain.contracts().otherToken().hex());
            settings.put(token + "_DECIMALS", "18");
            settings.put(token + "_DOLLAR", "false");
            settings.put(token + "_FREEZE", "none");
        }
        var spenders = new ArrayList<String>();
        while (spenders.size() < FURTHER_SPENDERS) {
            spenders.add(chain.contracts().till().hex());
        }
        settings.put("COUNTERFOIL_BLAST_CHAINS_LOCAL_ID", "" + Devnet.CHAIN_ID);
        settings.put("COUNTERFOIL_BLAST_CHAINS_LOCAL_SPENDERS", String.join(",", spenders));
        settings.put("COUNTERFOIL_BLAST_CHAINS_LOCAL_FEEDS_A_ADDRESS", Devnet.ETH_FEED.hex());
        return settings;
    }

    /** Approvals are transactions, for their logs. The rest is written into the state, which is quicker. */
    private static List<Address> plant(Devnet chain, int size) {
        List<Address> wallets = new ArrayList<>();
        Address till = chain.contracts().till();
        for (int i = 0; i < size; i++) {
            wallets.add(Abi.keccak("wallet " + i).address());
            if (i % 10 == 0) {
                Wallet wallet = chain.actAs(wallets.get(i));
                if (i % 50 == 0) {
                    wallet.approvesUnlimited(Abi.keccak("spender " + i).address());
                } else if (i % 50 == 10) {
                    wallet.approvesUnlimited(Devnet.PERMIT2);
                    wallet.approvesThroughPermit2(till, BALANCE, Instant.now().plus(Duration.ofDays(30)));
                } else {
                    wallet.approves(till, BALANCE);
                }
            }
        }
        for (int i = 0; i < size; i++) {
            Address wallet = wallets.get(i);
            if (i % 10 < 7) {
                chain.rpc()
                        .call(
                                "anvil_setStorageAt",
                                Devnet.USDC,
                                Abi.hash(wallet, BALANCES_SLOT),
                                "0x%064x".formatted(BALANCE.micros()));
            }
            if (i % 10 < 3) {
                chain.rpc()
                        .call(
                                "anvil_setBalance",
                                wallet,
                                "0x" + BigInteger.TEN.pow(16).toString(16));
            } else if (i % 10 == 3) {
                chain.rpc()
                        .call(
                                "anvil_setCode",
                                wallet,
                                "0xef0100" + Devnet.METAMASK_DELEGATE.hex().substring(2));
            }
        }
        chain.blocks().mine(1);
        return wallets;
    }

    private static void require(TestPostgres postgres, String path, long expected) {
        long found = count(
                postgres,
                "ledger.blast_record where jsonb_path_exists(convert_from(body, 'UTF8')::jsonb, " + path + ")");
        if (found != expected) {
            throw new IllegalStateException(found + " records, not " + expected + ", have " + path);
        }
    }

    private static long count(TestPostgres postgres, String rows) {
        return Long.parseLong(postgres.sql("select count(*) from " + rows).get(0));
    }
}
