package dev.counterfoil.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A DNS server on loopback with these A records. Any other name does not exist. */
final class MockDns implements AutoCloseable {
    private static final int HEADER = 12;

    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());

    MockDns(Map<String, List<String>> records) throws IOException {
        new Thread(() -> {
                    try {
                        while (true) {
                            answer(records);
                        }
                    } catch (IOException closed) {
                        // The test is over.
                    }
                })
                .start();
    }

    int port() {
        return socket.getLocalPort();
    }

    private void answer(Map<String, List<String>> records) throws IOException {
        var packet = new DatagramPacket(new byte[512], 512);
        socket.receive(packet);
        byte[] query = packet.getData();
        var name = new StringJoiner(".");
        int at = HEADER;
        for (; query[at] != 0; at += 1 + query[at]) {
            name.add(new String(query, at + 1, query[at], UTF_8));
        }
        List<String> addresses = records.getOrDefault(name.toString(), List.of());
        var reply = ByteBuffer.allocate(512).put(query, 0, 2).putShort((short) (addresses.isEmpty() ? 0x8183 : 0x8180));
        reply.putShort((short) 1).putShort((short) addresses.size()).putInt(0).put(query, HEADER, at + 5 - HEADER);
        for (String address : addresses) {
            reply.putShort((short) 0xc00c)
                    .putInt(0x00010001)
                    .putInt(60)
                    .putShort((short) 4)
                    .put(InetAddress.getByName(address).getAddress());
        }
        socket.send(new DatagramPacket(reply.array(), reply.position(), packet.getSocketAddress()));
    }

    @Override
    public void close() {
        socket.close();
    }
}
