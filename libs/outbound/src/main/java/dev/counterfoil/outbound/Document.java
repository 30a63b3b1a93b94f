package dev.counterfoil.outbound;

import dev.counterfoil.core.uri.CidCheck;
import java.util.Optional;

/**
 * The bytes behind a URI.
 *
 * @param mediaType as labelled, in lower case and without parameters; empty if it was not
 * @param compressed for an inline document under {@code enc=gzip}, the bytes before inflating
 * @param cid for IPFS, whether these are the bytes that the CID commits to
 */
@SuppressWarnings("ArrayRecordComponent") // Content is read, never compared, and too large to copy freely.
public record Document(byte[] content, String mediaType, Optional<byte[]> compressed, Optional<CidCheck> cid)
        implements Fetched {}
