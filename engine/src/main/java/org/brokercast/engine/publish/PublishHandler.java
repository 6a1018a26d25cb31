package org.brokercast.engine.publish;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import io.netty.util.ReferenceCountUtil;
import java.util.Objects;
import org.brokercast.engine.mqtt.Packets;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the packets of publishing, straight on a connection's buffers and so without allocating. All other
 * packets are rare, and go on to the {@link MqttChannel}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection, and that is reported.
public final class PublishHandler extends ChannelInboundHandlerAdapter {
    public static final int PUBLISH = 3;
    public static final int PUBACK = 4;
    public static final int PUBREC = 5;
    public static final int PUBREL = 6;
    public static final int PUBCOMP = 7;

    private static final int MORE_DIGITS = 0x80;
    private static final int MOST_DIGITS = 4;

    private final Listener listener;
    private final boolean properties;
    private final Incoming incoming;
    private @Nullable ChannelHandlerContext context;
    private @Nullable ByteBuf unread;
    private @Nullable ByteBuf unsent;
    private int numberEnd;
    private boolean paused;

    /** Hears the packets of publishing. */
    public interface Listener {
        /** Packets are about to be read. */
        void reading();

        /** Returns false to leave the message, and all after it, unread until {@link #resume}. */
        boolean wantsMessage();

        /** The message is valid during the call alone. */
        void message(Incoming message);

        public void reply(int type, int id, int reason);

        /** The connection has been read for now, or has room for more bytes again. */
        void mayWrite();

        /** All that was written so far has gone to the socket, but for at most so many bytes. */
        void written(long pendingBytes);
    }

    /** Only MQTT 5 has {@code properties}. */
    public PublishHandler(Listener listener, boolean properties, Incoming incoming) {
        this.listener = listener;
        this.incoming = incoming;
        this.properties = properties;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
    }

    private ChannelHandlerContext context() {
        return Objects.requireNonNull(context);
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object bytes) {
        unread = unread == null
                ? (ByteBuf) bytes
                : ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context().alloc(), unread, (ByteBuf) bytes);
        readPackets();
    }

    private void readPackets() {
        listener.reading();
        ByteBuf in = unread;
        unread = null;
        try {
            boolean more = in != null && !paused;
            while (more && in != null) {
                more = context().channel().isActive() && readPacket(in);
            }
        } catch (IndexOutOfBoundsException e) {
            throw malformed();
        } finally {
            if (in != null && in.isReadable() && context().channel().isActive()) {
                unread = in.refCnt() == 1 ? in.discardSomeReadBytes() : in;
            } else if (in != null) {
                in.release();
            }
        }
        listener.mayWrite();
        flush();
    }

    private boolean readPacket(ByteBuf in) {
        int start = in.readerIndex();
        int length = readNumber(in, start + 1);
        int body = numberEnd;
        if (length > Packets.LARGEST_BYTES) {
            throw malformed();
        }
        if (length < 0 || in.writerIndex() - body < length) {
            return false;
        }
        int header = in.getUnsignedByte(start);
        int type = header >> 4;
        if (type == PUBLISH && !listener.wantsMessage()) {
            paused = true;
            context().channel().config().setAutoRead(false);
            return false;
        }
        in.readerIndex(body + length);
        if (type == PUBLISH) {
            readPublish(in, header, body, body + length);
        } else if (type >= PUBACK && type <= PUBCOMP && length >= 2) {
            listener.reply(type, in.getUnsignedShort(body), length > 2 ? in.getUnsignedByte(body + 2) : 0);
        } else {
            context().fireChannelRead(in.retainedSlice(start, body + length - start));
        }
        return true;
    }

    private void readPublish(ByteBuf in, int header, int body, int end) {
        int qos = (header >> 1) & 3;
        int afterTopic = body + 2 + in.getUnsignedShort(body);
        int payload = qos > 0 ? afterTopic + 2 : afterTopic;
        incoming.propertiesFrom = payload;
        if (properties) {
            int length = readNumber(in, payload);
            incoming.propertiesFrom = numberEnd;
            payload = length < 0 ? Integer.MAX_VALUE : numberEnd + length;
        }
        if (qos == 3 || payload > end) {
            throw malformed();
        }
        incoming.qos = qos;
        incoming.id = qos > 0 ? in.getUnsignedShort(afterTopic) : 0;
        incoming.retained = (header & 1) != 0;
        incoming.bytes = in;
        incoming.topicFrom = body + 2;
        incoming.topicTo = afterTopic;
        incoming.payloadFrom = payload;
        incoming.payloadTo = end;
        listener.message(incoming);
    }

    /** MQTT's number of variable length, or -1 where it is not whole yet. It sets {@link #numberEnd}. */
    private int readNumber(ByteBuf in, int from) {
        int number = 0;
        for (int i = 0; i < MOST_DIGITS; i++) {
            if (from + i >= in.writerIndex()) {
                return -1;
            }
            int digit = in.getUnsignedByte(from + i);
            number |= (digit % MORE_DIGITS) << (7 * i);
            if (digit < MORE_DIGITS) {
                numberEnd = from + i + 1;
                return number;
            }
        }
        throw malformed();
    }

    public static ByteBuf writeNumber(ByteBuf out, int number) {
        int rest = number;
        for (; rest >= MORE_DIGITS; rest /= MORE_DIGITS) {
            out.writeByte(rest % MORE_DIGITS | MORE_DIGITS);
        }
        return out.writeByte(rest);
    }

    private static DecoderException malformed() {
        return new DecoderException("the broker sent a packet that is not valid MQTT");
    }

    /** Reads on after the listener did not want a message. */
    public void resume() {
        if (paused) {
            paused = false;
            try {
                readPackets();
            } catch (DecoderException e) {
                context().fireExceptionCaught(e);
            }
            context().channel().config().setAutoRead(!paused);
        }
    }

    /** Where to write packets, which {@link #flush} then sends with one system call. */
    public ByteBuf out() {
        if (unsent == null) {
            unsent = context().alloc().ioBuffer();
        }
        return unsent;
    }

    public int unflushedBytes() {
        return unsent == null ? 0 : unsent.readableBytes();
    }

    public void reply(int type, int id) {
        out().writeByte(type << 4 | (type == PUBREL ? 2 : 0)).writeByte(2).writeShort(id);
    }

    public void flush() {
        ByteBuf bytes = unsent;
        unsent = null;
        if (bytes != null) {
            context().writeAndFlush(bytes, context().voidPromise());
        }
        ChannelOutboundBuffer pending = context().channel().unsafe().outboundBuffer();
        if (pending != null && context().channel().isActive()) {
            listener.written(pending.totalPendingWriteBytes());
        }
    }

    public boolean writable() {
        return context().channel().isWritable();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ignored) {
        // This may come from within a flush, so the next writes wait their turn.
        if (writable()) {
            context().executor().execute(() -> {
                listener.mayWrite();
                flush();
            });
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ignored) {
        ReferenceCountUtil.release(unread);
        ReferenceCountUtil.release(unsent);
        unread = null;
        unsent = null;
    }
}
