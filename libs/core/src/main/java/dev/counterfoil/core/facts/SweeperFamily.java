package dev.counterfoil.core.facts;

import dev.counterfoil.core.value.Address;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sweeper delegates that have been publicly reported, by their addresses and by the functions that copies share. */
public enum SweeperFamily {
    CRIME_ENJOYOR_V1(
            "0xb269681d 0xc4d66de8",
            "0x89383882fc2d0cd4d7952a3267a3b6dae967e704 0x710fad1041f0ee79916bb1a6adef662303bb8b6e"),
    CRIME_ENJOYOR_V2("0xd56769d7 0x0cc51f88 0x61b018c2 0xc189f72b", "0x6b7879a5d747e30a3adb37a9e41c046928fce933"),
    CRIME_ENJOYOR_V3(
            "0x2c7bddf4 0x29cd3d04 0xab7e4c70 0xbca8c7b5 0x0c89a0df",
            "0x89046d34e70a65acab2152c26a0c8e493b5ba629 0x289c9c58355e1a7d2b0ad4a5e8f2c3c961b48ae9");

    private final String selectors;
    private final String addresses;

    SweeperFamily(String selectors, String addresses) {
        this.selectors = selectors;
        this.addresses = addresses;
    }

    /** As written in answers. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<SweeperFamily> byAddress(Address delegate) {
        return Stream.of(values())
                .filter(family -> family.addresses.contains(delegate.hex()))
                .findFirst();
    }

    static Optional<SweeperFamily> bySelectors(Set<String> dispatched) {
        return Stream.of(values()).filter(family -> family.matches(dispatched)).findFirst();
    }

    /** The first generation's {@code destination()} and {@code initialize(address)} are honest names in larger code. */
    private boolean matches(Set<String> dispatched) {
        Set<String> own = Set.of(selectors.split(" "));
        return this == CRIME_ENJOYOR_V1 ? dispatched.equals(own) : dispatched.containsAll(own);
    }
}
