package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.Api;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Merkle;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Tile;
import dev.counterfoil.core.log.Tree;
import dev.counterfoil.core.log.Unproven;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A server's log. Nothing that it says is believed until it has been checked against the keys. */
record RemoteLog(Api api) {
    Note checkpoint() {
        return new Note(new String(api.bytes("/log/checkpoint"), UTF_8));
    }

    List<NoteKey> keys() {
        return NoteKey.parseAll(new String(api.bytes("/log/keys"), UTF_8));
    }

    List<byte[]> entries(Tile tile) {
        var bundle = ByteBuffer.wrap(api.bytes("/log/tile/" + tile.path()));
        List<byte[]> entries = new ArrayList<>();
        while (bundle.remaining() >= 2 + Merkle.HASH && bundle.getShort() == Merkle.HASH) {
            byte[] entry = new byte[Merkle.HASH];
            bundle.get(entry);
            entries.add(entry);
        }
        return whole(tile, bundle.hasRemaining() ? List.of() : entries);
    }

    List<byte[]> hashes(Tile tile) {
        return whole(tile, Merkle.split(api.bytes("/log/tile/" + tile.path())));
    }

    /** The server's proof that one tree extends the other, once it has been checked. */
    List<byte[]> prove(Checkpoint older, Checkpoint newer, String olderIs) {
        if (older.size() > newer.size()) {
            throw new Unproven("the log has %d entries, but %s has %d".formatted(newer.size(), olderIs, older.size()));
        }
        List<byte[]> proof = new Tree(newer.size(), this::hashes).consistency(older.size());
        if (!newer.continues(older, proof)) {
            throw new Unproven("the log does not continue %s, of %d entries".formatted(olderIs, older.size()));
        }
        return proof;
    }

    private static List<byte[]> whole(Tile tile, List<byte[]> hashes) {
        if (hashes.size() != tile.width()) {
            throw new Unproven("the server's tile " + tile.path() + " is malformed");
        }
        return hashes;
    }
}
