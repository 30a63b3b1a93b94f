package dev.counterfoil.indexer.records;

import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.uri.DocumentUri;
import dev.counterfoil.core.value.Bytes32;
import org.jspecify.annotations.Nullable;

/**
 * A document or an endpoint whose turn has come.
 *
 * @param kind {@link #DOCUMENT}, or an endpoint's kind in lower case
 * @param wanted false if it has been asked before and no registration leads to it now
 * @param content the hash of the document that it showed before
 */
record Target(
        Bytes32 hash,
        String kind,
        String uri,
        String host,
        boolean wanted,
        @Nullable Probe before,
        @Nullable Bytes32 content) {
    static final String DOCUMENT = "document";

    DocumentUri document() {
        return DocumentUri.read(uri);
    }

    @Override
    public String toString() {
        return kind + " " + hash;
    }
}
