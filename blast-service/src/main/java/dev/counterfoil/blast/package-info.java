/** What a stolen key would move. */
package dev.counterfoil.blast;
