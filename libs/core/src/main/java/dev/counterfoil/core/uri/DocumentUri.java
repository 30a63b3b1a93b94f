package dev.counterfoil.core.uri;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the bytes of an on-chain URI say. Every reason is in our own words and repeats none of those bytes. */
public sealed interface DocumentUri {
    /** The most that a compressed inline document may inflate to. */
    int LARGEST_INFLATED = 1 << 20;

    /** Reads any bytes at all, and never throws. */
    static DocumentUri read(byte[] uri) {
        return Forms.read(uri);
    }

    static DocumentUri read(String uri) {
        return read(uri.getBytes(UTF_8));
    }

    /** No URI, or only white space. */
    record Empty() implements DocumentUri {}

    /**
     * A {@code data:} URI, or bare JSON.
     *
     * @param mediaType in lower case, without parameters
     * @param compressed under {@code enc=gzip}, the bytes before inflating: a publisher may have hashed either
     */
    @SuppressWarnings("ArrayRecordComponent") // Content is read, never compared, and too large to copy freely.
    record Inline(byte[] content, String mediaType, Optional<byte[]> compressed) implements DocumentUri {}

    record Web(WebUrl url) implements DocumentUri {}

    /**
     * Content named by its hash.
     *
     * @param path the decoded names below the CID; none is empty, {@code .} or {@code ..}, or holds a slash
     * @param gateway the URL as published, if the content was named through a gateway
     */
    record Ipfs(Cid cid, List<String> path, Optional<WebUrl> gateway) implements DocumentUri {
        /** Where any gateway serves it. */
        public String gatewayPath() {
            return "/ipfs/" + cid
                    + path.stream().map(name -> "/" + Percent.segment(name)).collect(Collectors.joining());
        }

        /** Whether these are the bytes that the URI commits to. */
        public CidCheck check(byte[] content) {
            return path.isEmpty()
                    ? cid.check(content)
                    : CidCheck.unchecked("the CID names a directory, whose listing was not obtained");
        }
    }

    /** Possibly sound, but beyond us: another scheme, another compression, or our size cap. Our unknown. */
    record Unsupported(String reason) implements DocumentUri {}

    /** Names no document. The publisher's failure. */
    record Malformed(String reason) implements DocumentUri {}
}
