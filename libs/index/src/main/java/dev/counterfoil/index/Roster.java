package dev.counterfoil.index;

/** The agents that {@link Covered} lists, as tables for a service that compares all of them in one statement. */
public final class Roster {
    /**
     * Two common table expressions, for the chain {@code $1}.
     *
     * <p>{@code roster} has a row for each present wallet of each covered agent, or one with a null wallet. Its
     * {@code subject} is {@link Subject#key}. A registration has {@code token_id}, {@code level}, {@code owner} and the
     * position {@code owned_from}; an enrolment has {@code agent_id} and {@code operator_id}.
     *
     * <p>{@code freeze_event} has each {@code wallet} that an issuer has frozen or released, with the newest such
     * {@code block}.
     */
    public static final String TABLES = """
            roster as (
                select ($1::bigint || ':token:' || token_id) collate "C" subject, token_id, l.level, r.owner, b.owned_from,
                       null::bigint agent_id, null::bigint operator_id, w.wallet
                from finding.level l
                join chain.registration r using (chain_id, token_id)
                join (select token_id, from_position owned_from from chain.binding
                      where chain_id = $1 and role = 'owner' and until_position is null) b using (token_id)
                left join (select distinct token_id, wallet from chain.binding
                           where chain_id = $1 and until_position is null and active_from is not null) w using (token_id)
                where chain_id = $1 and l.level >= 7 and chain_id in (select chain_id from chain.served_registry)
                union all
                select $1::bigint || ':enrolled:' || a.id, null, null, null, null, a.id, a.operator_id, w.address
                from gate.agent a left join gate.wallet w on w.agent_id = a.id and w.removed_at is null),
            freeze_event as (
                select address wallet, max(block) block from chain.freeze_event where chain_id = $1 group by address)
            """;

    /** The {@code epoch}, {@code block} and {@code fresh_at} of the index of chain {@code $1}, if it has begun. */
    public static final String HEAD = "select epoch, block, fresh_at from chain.cursor where chain_id = $1";

    private Roster() {}

    /**
     * Two more common table expressions, of the wallets that acted before a time: {@code approver} after one block, and
     * {@code sender} after another. Each argument names a parameter. Anyone can log an amount of zero, so none counts.
     */
    public static String acted(String before, String approvedAfter, String sentAfter) {
        return """
                approver as (
                    select distinct wallet from chain.approval where chain_id = $1 and block > %2$s and time < %1$s and units > 0),
                sender as (
                    select distinct wallet from chain.transfer
                    where chain_id = $1 and block > %3$s and time < %1$s and outgoing and units > 0)
                """.formatted(before, approvedAfter, sentAfter);
    }
}
