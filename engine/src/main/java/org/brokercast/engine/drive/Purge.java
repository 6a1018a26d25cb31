package org.brokercast.engine.drive;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import java.util.concurrent.Future;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;

/** Connects with a clean session and leaves again, which removes a session that the broker kept. It counts in {@link LoadLoop#purging} meanwhile. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection, and that is reported.
public final class Purge implements MqttChannel.Listener {
    /** Whether the broker has accepted the connect. */
    boolean succeeded;

    private final LoadLoop loop;
    private final Future<?> deadline;
    private final MqttChannel channel;
    private boolean over;

    public Purge(LoadLoop loop, Device device, Dialer.Route route) {
        this.loop = loop;
        loop.purging++;
        this.deadline = loop.after(loop.shared.deadlineMs, this::end);
        this.channel = loop.shared.site.connect(device, Connection.Start.PURGE, route, this);
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        succeeded = Packets.reasonOf(connack) == 0;
        if (succeeded) {
            channel.disconnect().addListener(written -> end());
        } else {
            end();
        }
    }

    @Override
    public void ended(Failure failure) {
        end();
    }

    private void end() {
        if (!over) {
            over = true;
            deadline.cancel(false);
            channel.abort();
            loop.purging--;
        }
    }
}
