package dev.counterfoil.status.report;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * Something that this site does not know.
 *
 * @param id stable, unlike the text
 * @param chain null for what holds of every chain
 */
@RegisterForReflection
public record Unknown(String id, @Nullable Long chain, String text) {}
