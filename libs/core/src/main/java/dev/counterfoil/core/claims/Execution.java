package dev.counterfoil.core.claims;

import dev.counterfoil.core.value.Address;
import java.util.List;

/**
 * What a cited transaction did, as far as a node shows it without a trace.
 *
 * @param opaque it called a contract other than a listed token, which could pass the native coin on unseen
 */
public record Execution(boolean succeeded, Address sender, boolean opaque, List<Movement> movements) {}
