package dev.counterfoil.indexer.backfill;

import dev.counterfoil.indexer.wallets.Method;
import dev.counterfoil.indexer.wallets.Party;
import dev.counterfoil.indexer.wallets.Watchlist;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The scans that go down through the blocks together, led by the one whose turn it is.
 *
 * @param floor where a scan that was left out is waiting, so that the next step can begin with it
 */
public record Company(List<Scan> scans, Party party, Method method, long floor) {
    /**
     * Those at the lead's own block and of its scope always go. Others that wait further down join only if they add no
     * call, so an enrolled wallet is never slowed by a census.
     *
     * @param waiting with the lead among them
     * @param blocks the blocks that a scan still wants; it waits at their upper end
     * @param choose the cheaper method for a party
     */
    public static Company around(
            Scan lead,
            List<Scan> waiting,
            Function<Scan, Party.Blocks> blocks,
            Watchlist watchlist,
            Function<Party, Method> choose) {
        long end = blocks.apply(lead).until();
        Map<Boolean, List<Scan>> byOwn = waiting.stream()
                .filter(scan -> blocks.apply(scan).until() <= end)
                .sorted(Comparator.comparingLong(scan -> -blocks.apply(scan).until()))
                .collect(Collectors.partitioningBy(scan ->
                        scan.scope() == lead.scope() && blocks.apply(scan).until() == end));
        List<Scan> going = new ArrayList<>(byOwn.getOrDefault(true, List.of()));
        Method method = choose.apply(party(going, blocks, watchlist));
        int size =
                going.stream().mapToInt(scan -> watchlist.of(scan.id()).size()).sum();
        int room = method == Method.WHOLE ? Integer.MAX_VALUE : Math.floorMod(-size, Method.AT_ONCE);
        long floor = 0;
        for (Scan other : byOwn.getOrDefault(false, List.of())) {
            int wallets = watchlist.of(other.id()).size();
            if (wallets <= room) {
                room -= wallets;
                going.add(other);
            } else if (other.scope() == lead.scope()) {
                floor = Math.max(floor, blocks.apply(other).until());
            }
        }
        return new Company(going, party(going, blocks, watchlist), method, floor);
    }

    public List<Long> ids() {
        return scans.stream().map(Scan::id).toList();
    }

    private static Party party(List<Scan> scans, Function<Scan, Party.Blocks> blocks, Watchlist watchlist) {
        return watchlist.only(scans.stream().collect(Collectors.toMap(Scan::id, blocks)));
    }
}
