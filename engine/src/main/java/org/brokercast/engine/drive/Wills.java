package org.brokercast.engine.drive;

import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.ledger.Lookalikes;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.MessageStream;

/** What is sent when a client goes. */
final class Wills {
    private Wills() {}

    /** Enters the will that the broker owes its subscribers, since the load breaks a client's connection now. */
    static void expect(LoadLoop loop, int client, Device device) {
        SharedState shared = loop.shared;
        ConnectionHabits.Will will = device.will();
        MessageStream stream = shared.lanes
                .streamsOf(client)
                .filter(MessageStream::will)
                .findAny()
                .orElse(null);
        if (will == null || stream == null) {
            return;
        }
        double nowMs = shared.nowMs();
        int lane = shared.lanes.first(stream, client);
        int round = shared.round;
        int number = shared.ledger.sent(lane, nowMs, stream.qos(), round == loop.countedRound);
        shared.ledger.answered(lane, number, Acceptance.ACCEPTED, nowMs);
        shared.lookalikes.enter(
                new Lookalikes.Sent(lane, number, round, stream.qos(), nowMs),
                new Incoming()
                        .of(will.topic(), 0, false, will.bytes(device.connects()))
                        .fingerprint(),
                shared.lanes.fanOut(shared.lanes.topicOf(lane)),
                nowMs);
        loop.count(stream, Tally.Count.SENT, 1);
    }

    /** Disconnects for good. A DISCONNECT takes the will back, so Sparkplug has a node publish its death itself. */
    @SuppressWarnings("FutureReturnValueIgnored") // The connection is closed next.
    static void leave(MqttChannel channel, Device device) {
        ConnectionHabits.Will will = device.will();
        if (will != null && will.sparkplug() != null) {
            channel.publishAtMostOnce(will.topic(), will.bytes(device.connects()), false);
        }
        channel.disconnect();
    }
}
