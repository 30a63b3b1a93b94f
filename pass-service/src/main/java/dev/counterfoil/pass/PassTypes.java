package dev.counterfoil.pass;

import dev.counterfoil.core.pass.Check;
import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.pass.Revocations;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** The core's types that Jackson reflects on, listed for native images. */
@RegisterForReflection(
        ignoreNested = false,
        targets = {Check.class, Ground.class, Pass.class, Revocations.class})
final class PassTypes {
    private PassTypes() {}
}
