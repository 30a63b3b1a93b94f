package dev.counterfoil.core.policy;

/** How much a reason weighs, lightest first. A decision is the worst level among its reasons. */
public enum Level {
    ALLOW,
    LOG,
    WARN,
    BLOCK;

    public boolean worseThan(Level other) {
        return compareTo(other) > 0;
    }

    Level atMost(Level ceiling) {
        return worseThan(ceiling) ? ceiling : this;
    }
}
