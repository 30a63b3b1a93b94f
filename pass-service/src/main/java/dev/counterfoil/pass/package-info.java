/** Issues, signs and revokes Passes. */
package dev.counterfoil.pass;
