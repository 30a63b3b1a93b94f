package dev.counterfoil.indexer.registry;

import dev.counterfoil.core.record.Reading;
import dev.counterfoil.core.uri.DocumentUri;
import java.util.Optional;

/** Reads a registration document that its URI carries within itself. Nothing is ever fetched. */
final class InlineDocument {
    static final int LARGEST = DocumentUri.LARGEST_INFLATED;

    private InlineDocument() {}

    /** The top-level {@code name}, cut to what the fence would show. Whatever cannot be read has none. */
    static Optional<String> name(byte[] uri) {
        return DocumentUri.read(uri) instanceof DocumentUri.Inline inline
                ? Reading.rawName(inline.content())
                : Optional.empty();
    }
}
