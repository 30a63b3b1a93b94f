package dev.counterfoil.core.history;

import dev.counterfoil.core.value.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set of addresses, filed by their two ends so that finding {@link LookAlikes} does not compare against them all. */
public final class Resemblances {
    private final Map<Integer, List<Address>> byEnd = new HashMap<>();

    /** The address must not be in the set. */
    public void add(Address address) {
        for (int end : ends(address)) {
            byEnd.computeIfAbsent(end, unused -> new ArrayList<>(1)).add(address);
        }
    }

    public void remove(Address address) {
        for (int end : ends(address)) {
            byEnd.computeIfPresent(end, (unused, filed) -> filed.remove(address) && filed.isEmpty() ? null : filed);
        }
    }

    /** Those that look like the address. One that shares both its ends is listed twice. */
    public List<Address> of(Address address) {
        List<Address> alike = new ArrayList<>();
        for (int end : ends(address)) {
            for (Address candidate : byEnd.getOrDefault(end, List.of())) {
                if (LookAlikes.alike(address, candidate)) {
                    alike.add(candidate);
                }
            }
        }
        return alike;
    }

    private static int[] ends(Address address) {
        String hex = address.hex();
        return new int[] {
            Integer.parseInt(hex, 2, 2 + LookAlikes.SHARED_END, 16),
            ~Integer.parseInt(hex, hex.length() - LookAlikes.SHARED_END, hex.length(), 16)
        };
    }
}
