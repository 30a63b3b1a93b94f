package dev.counterfoil.core.blast;

import dev.counterfoil.core.value.Address;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * The allowances that logs have named for one wallet. Any contract can log an approval in anyone's name, so listed
 * tokens have room of their own, from which no other can crowd them out.
 *
 * @param listedDropped whether a lead of a listed token has ever been left out for want of room
 */
public record Leads(List<Lead> all, boolean listedDropped, boolean othersDropped) {
    public static final Leads NONE = new Leads(List.of(), false, false);

    /** With these ahead of the ones that were known. */
    public Leads with(List<Lead> found, Predicate<Address> isListed) {
        var distinct = new LinkedHashSet<>(found);
        distinct.addAll(all);
        var kept = new ArrayList<Lead>();
        int listed = 0;
        int others = 0;
        for (Lead lead : distinct) {
            if (isListed.test(lead.token())
                    ? ++listed <= BlastDefinition.LISTED_LEADS
                    : ++others <= BlastDefinition.OTHER_LEADS) {
                kept.add(lead);
            }
        }
        return new Leads(
                List.copyOf(kept),
                listedDropped || listed > BlastDefinition.LISTED_LEADS,
                othersDropped || others > BlastDefinition.OTHER_LEADS);
    }
}
