package dev.counterfoil.platform.http;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.core.value.Usd;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** The core's types that Jackson reflects on, listed for native images because the core knows no framework. */
@RegisterForReflection(
        ignoreNested = false,
        targets = {
            Account.class,
            Address.class,
            Bytes32.class,
            Coverage.class,
            Familiarity.class,
            Measurement.class,
            Page.class,
            PayeeFlows.class,
            PayeeState.class,
            Untrusted.class,
            Usd.class
        })
final class JsonTypes {
    private JsonTypes() {}
}
