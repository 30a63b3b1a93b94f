/** Every service but the signer in one process. It is all wiring, and the wiring is its dependencies. */
package dev.counterfoil.standalone;
