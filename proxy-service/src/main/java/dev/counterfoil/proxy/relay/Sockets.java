package dev.counterfoil.proxy.relay;

import dev.counterfoil.core.proxy.Masks;
import dev.counterfoil.proxy.judge.Passage;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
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

/** Joins the two ends of a WebSocket. The agent's bytes pass as they are; the upstream's are masked a message at a time. */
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
            var frames = new EmbeddedChannel(
                    new WebSocket13FrameDecoder(false, false, LARGEST_MESSAGE),
                    new WebSocketFrameAggregator(LARGEST_MESSAGE),
                    new WebSocket13FrameEncoder(false));
            Masks masks = passage.connection().masks;
            agent.handler(piece -> Relay.pass(piece, agent, upstream))
                    .endHandler(end -> closed.tryComplete())
                    .exceptionHandler(lost -> closed.tryComplete());
            upstream.endHandler(end -> closed.tryComplete())
                    .exceptionHandler(closed::tryFail)
                    .handler(piece -> {
                        try {
                            Relay.pass(
                                    counted.apply(masks.isEmpty() ? piece.getBytes() : masked(frames, masks, piece)),
                                    upstream,
                                    agent);
                        } catch (RuntimeException malformed) {
                            closed.tryFail(malformed);
                        }
                    })
                    .resume();
            return closed.future().onComplete(either -> {
                agent.close();
                upstream.close();
                frames.finishAndReleaseAll();
            });
        });
    }

    private static byte[] masked(EmbeddedChannel frames, Masks masks, Buffer piece) {
        frames.writeInbound(Unpooled.wrappedBuffer(piece.getBytes()));
        for (WebSocketFrame frame = frames.readInbound(); frame != null; frame = frames.readInbound()) {
            frames.writeOutbound(
                    frame.replace(Unpooled.wrappedBuffer(masks.whole(ByteBufUtil.getBytes(frame.content())))));
            frame.release();
        }
        var bytes = new ByteArrayOutputStream();
        for (ByteBuf encoded = frames.readOutbound(); encoded != null; encoded = frames.readOutbound()) {
            bytes.writeBytes(ByteBufUtil.getBytes(encoded));
            encoded.release();
        }
        return bytes.toByteArray();
    }
}
