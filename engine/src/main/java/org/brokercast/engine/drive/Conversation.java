package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttMessageType;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.publish.PublishHandler;
import org.jspecify.annotations.Nullable;

/** Passes the packets of publishing on one connection to its client's {@link Outbox} and {@link Subscriber}. */
public final class Conversation implements PublishHandler.Listener {
    public final PublishHandler handler;

    /** When the broker was last heard on this connection. */
    public double heardMs = Double.NEGATIVE_INFINITY;

    /** Until then even a slow consumer reads at full speed, since the SUBACK that it waits for may stand behind messages. */
    public boolean subscribed;

    private final LoadLoop loop;
    private final @Nullable Outbox outbox;
    private final Subscriber subscriber;
    private final Owner owner;

    /** The client whose connection it is. */
    public interface Owner {
        /** The connection has been read for now, or has room for more bytes again. */
        void mayWrite();

        /** An acknowledgement has come twice, or for no publish. */
        void unasked(MqttMessageType type);
    }

    public Conversation(LoadLoop loop, @Nullable Outbox outbox, Subscriber subscriber, Owner owner) {
        this.loop = loop;
        this.outbox = outbox;
        this.subscriber = subscriber;
        this.owner = owner;
        this.handler = new PublishHandler(this, loop.shared.site.protocol() == Protocol.V5, loop.incoming);
    }

    @Override
    public void reading() {
        heardMs = loop.reading();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The loop reports what its tasks throw.
    public boolean wantsMessage() {
        double busyMs = subscribed ? subscriber.busyMs() : 0;
        if (busyMs > 0) {
            loop.after(busyMs, handler::resume);
        }
        return busyMs == 0;
    }

    @Override
    public void message(Incoming message) {
        subscriber.message(message);
        if (message.qos > 0) {
            handler.reply(message.qos == 1 ? PublishHandler.PUBACK : PublishHandler.PUBREC, message.id);
        }
    }

    @Override
    public void reply(int type, int id, int reason) {
        if (type == PublishHandler.PUBREL) {
            subscriber.released(id);
            handler.reply(PublishHandler.PUBCOMP, id);
        } else if (outbox == null || !outbox.reply(handler, type, id, reason)) {
            owner.unasked(MqttMessageType.valueOf(type));
        }
    }

    @Override
    public void mayWrite() {
        owner.mayWrite();
        loop.fillWindow();
    }

    @Override
    public void written(long pendingBytes) {
        if (outbox != null) {
            outbox.written(pendingBytes);
        }
    }
}
