package dev.counterfoil.proxy.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.proxy.keys.Authority;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.AttributeKey;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Answers CONNECT beneath the HTTP server, and puts TLS in front of it. The same connection then brings ordinary
 * requests, each of which is judged; a tunnel by itself reaches nothing.
 */
public final class Tunnel extends ChannelInboundHandlerAdapter {
    private static final AttributeKey<Tunnel> OPEN = AttributeKey.valueOf(Tunnel.class, "open");
    private static final String ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";

    private final Authority authority;
    private final Channel channel;
    private @Nullable WebUrl to;
    private @Nullable String agentKey;
    private boolean swallowing;

    private Tunnel(Authority authority, Channel channel) {
        this.authority = authority;
        this.channel = channel;
    }

    public static void offer(HttpConnection connection, Authority authority) {
        ChannelHandlerContext server = ((ConnectionBase) connection).channelHandlerContext();
        server.pipeline().addBefore(server.name(), "tunnel", new Tunnel(authority, server.channel()));
    }

    /** Null if the connection has not asked for one. */
    public static @Nullable Tunnel of(HttpConnection connection) {
        return ((ConnectionBase) connection).channel().attr(OPEN).get();
    }

    /** Some clients tunnel plain HTTP too. */
    public WebUrl origin() {
        WebUrl asked = Objects.requireNonNull(to);
        return new WebUrl(channel.pipeline().get(SslHandler.class) != null, asked.host(), asked.port(), "/");
    }

    public @Nullable String agentKey() {
        return agentKey;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (to == null
                && message instanceof HttpRequest request
                && request.method().equals(HttpMethod.CONNECT)) {
            swallowing = request.decoderResult().isSuccess() && open(request);
        }
        if (swallowing) {
            swallowing = !(message instanceof LastHttpContent);
            ReferenceCountUtil.release(message);
        } else {
            context.fireChannelRead(message);
        }
    }

    private boolean open(HttpRequest request) {
        to = request.uri().matches("[\\w.:\\[\\]-]+")
                ? WebUrl.parse("https://" + request.uri()).orElse(null)
                : null;
        if (to == null) {
            return false;
        }
        agentKey = Headers.keyIn(request.headers().get("proxy-authorization"));
        channel.attr(OPEN).set(this);
        var unused = channel.pipeline().firstContext().writeAndFlush(Unpooled.copiedBuffer(ESTABLISHED, US_ASCII));
        channel.pipeline().addFirst(new OptionalSslHandler(authority.posingAs(to)));
        return true;
    }
}
