package dev.counterfoil.core.uri;

import java.io.ByteArrayOutputStream;

/** Files and directories as IPFS stores them: a UnixFS message inside a dag-pb node, both protobuf. */
final class UnixFs {
    private static final int NODE_DATA = 0x0a;
    private static final int TYPE = 0x08;
    private static final int DATA = 0x12;
    private static final int FILE_SIZE = 0x18;
    private static final int FILE = 2;

    private UnixFs() {}

    /** The block that holds a whole file, as every common tool writes one of up to 256 KiB. */
    static byte[] singleBlock(byte[] content) {
        var file = new ByteArrayOutputStream();
        file.write(TYPE);
        file.write(FILE);
        if (content.length > 0) {
            file.write(DATA);
            Wire.delimited(file, content);
        }
        file.write(FILE_SIZE);
        Wire.varint(file, content.length);
        var node = new ByteArrayOutputStream();
        node.write(NODE_DATA);
        Wire.delimited(node, file.toByteArray());
        return node.toByteArray();
    }
}
