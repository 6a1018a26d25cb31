package org.brokercast.engine.drive;

import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.publish.PublishHandler;
import org.jspecify.annotations.Nullable;

/** Passes the packets of publishing on one connection to its client's {@link Publisher} and {@link Subscriber}. */
final class Conversation implements PublishHandler.Listener {
    final PublishHandler handler;

    /** When the broker was last heard on this connection. */
    double heardMs = Double.NEGATIVE_INFINITY;

    /** Until then even a slow consumer reads at full speed, since the SUBACK that it waits for may stand behind messages. */
    boolean subscribed;

    private final LoadLoop loop;
    private final @Nullable Publisher publisher;
    private final Subscriber subscriber;
    private final Runnable afterReading;

    Conversation(LoadLoop loop, @Nullable Publisher publisher, Subscriber subscriber, Runnable afterReading) {
        this.loop = loop;
        this.publisher = publisher;
        this.subscriber = subscriber;
        this.afterReading = afterReading;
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
        } else if (publisher == null || !publisher.outbox.reply(handler, type, id, reason)) {
            loop.error("an acknowledgement came twice, or unasked");
        }
    }

    @Override
    public void mayWrite() {
        afterReading.run();
        if (publisher != null) {
            publisher.send();
        }
        loop.fillWindow();
    }

    @Override
    public void written(long pendingBytes) {
        if (publisher != null) {
            publisher.outbox.written(pendingBytes);
        }
    }
}
