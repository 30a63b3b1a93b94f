/** Scores payments, and keeps incidents. */
package dev.counterfoil.watch;
