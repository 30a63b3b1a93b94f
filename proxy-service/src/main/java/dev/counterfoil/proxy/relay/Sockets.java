package dev.counterfoil.proxy.relay;

import dev.counterfoil.core.proxy.Masks;
import dev.counterfoil.core.proxy.Sniffer;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.judge.Passage;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.io.ByteArrayOutputStream;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Joins the two ends of a WebSocket. The upstream's messages are masked. The agent's are not judged, so where rules apply
 * one that is MCP ends the connection.
 */
final class Sockets {
    private static final int LARGEST_MESSAGE = 16 << 20;

    private Sockets() {}

    /** Completes when either end has closed. */
    static Future<Void> join(Passage passage, NetSocket upstream, Function<byte[], Buffer> counted) {
        upstream.pause();
        passage.request.response().putHeader("connection", "Upgrade").putHeader("upgrade", "websocket");
        Future<NetSocket> upgraded = passage.request.toNetSocket();
        passage.request.resume();
        return upgraded.compose(agent -> {
            Promise<Void> closed = Promise.promise();
            Masks masks = passage.connection().masks;
            Function<Buffer, byte[]> up =
                    passage.connection().guarded() ? byMessage(true, Sockets::unlessMcp) : Buffer::getBytes;
            Function<Buffer, byte[]> down = masks.isEmpty() ? Buffer::getBytes : byMessage(false, masks::whole);
            carry(agent, up.andThen(Buffer::buffer), upstream, closed);
            carry(upstream, down.andThen(counted), agent, closed);
            return closed.future().onComplete(either -> {
                agent.close();
                upstream.close();
            });
        });
    }

    private static void carry(NetSocket from, Function<Buffer, Buffer> change, NetSocket to, Promise<Void> closed) {
        from.endHandler(end -> closed.tryComplete())
                .exceptionHandler(lost -> closed.tryComplete())
                .handler(piece -> {
                    try {
                        if (!closed.future().isComplete()) {
                            Relay.pass(change.apply(piece), from, to);
                        }
                    } catch (RuntimeException refused) {
                        closed.tryFail(refused);
                    }
                })
                .resume();
    }

    private static byte[] unlessMcp(byte[] message) {
        if (Sniffer.start(at -> message[at], 0, message.length) == Sniffer.Start.JSON && Sniffer.isMcp(message, true)) {
            throw Code.DENIED.because("MCP is judged only over HTTP");
        }
        return message;
    }

    /** Changes each whole message of a stream of frames. Its buffers are on the heap, so a message left half read leaks nothing. */
    private static Function<Buffer, byte[]> byMessage(boolean fromClient, UnaryOperator<byte[]> change) {
        var frames = new EmbeddedChannel(
                new WebSocket13FrameDecoder(fromClient, false, LARGEST_MESSAGE),
                new WebSocketFrameAggregator(LARGEST_MESSAGE),
                new WebSocket13FrameEncoder(fromClient));
        frames.config().setAllocator(new UnpooledByteBufAllocator(false, true));
        return piece -> {
            frames.writeInbound(Unpooled.wrappedBuffer(piece.getBytes()));
            for (WebSocketFrame frame = frames.readInbound(); frame != null; frame = frames.readInbound()) {
                frames.writeOutbound(
                        frame.replace(Unpooled.wrappedBuffer(change.apply(ByteBufUtil.getBytes(frame.content())))));
                frame.release();
            }
            var bytes = new ByteArrayOutputStream();
            for (ByteBuf encoded = frames.readOutbound(); encoded != null; encoded = frames.readOutbound()) {
                bytes.writeBytes(ByteBufUtil.getBytes(encoded));
                encoded.release();
            }
            return bytes.toByteArray();
        };
    }
}
