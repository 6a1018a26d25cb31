package org.brokercast.model.lifecycle;

import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Template;

/**
 * The bytes a second that a fleet's messages, their acknowledgements and its pings take on the wire, as the broker sees them.
 * Each packet is taken to travel alone, in Ethernet frames. TCP's own acknowledgements are left out.
 */
public record NetworkTraffic(double inBytesPerSecond, double outBytesPerSecond) {
    private static final int FRAME_BYTES = 66;
    private static final int SEGMENT_BYTES = 1448;
    private static final int TLS_RECORD_BYTES = 22;
    private static final int PUBLISH_HEADER_BYTES = 8;
    private static final int REPLY_BYTES = 4;

    public static NetworkTraffic of(FleetTraffic traffic, boolean tls) {
        Roster roster = traffic.roster();
        double reply = onWire(REPLY_BYTES, tls);
        double in = traffic.sum(GroupTraffic::pingsPerSecond) * reply;
        double out = in;
        for (MessageStream stream : roster.streams()) {
            int entry = traffic.entryOf(stream);
            double perSecond = stream.will() ? 0 : traffic.perSecond(stream);
            String topic = new Template(stream.topic().text()).fill(stream.topicsUsed(roster.size(stream.place())));
            double publish = onWire(
                    PUBLISH_HEADER_BYTES + topic.length() + stream.payload().meanBytes(), tls);
            // The receiver of a message sends as many replies as its QoS, and its sender one at QoS 2.
            in += perSecond * (publish + (stream.qos() == 2 ? reply : 0));
            out += perSecond * stream.qos() * reply;
            for (int place = 0; place < roster.profile().groups().size(); place++) {
                int qos = Math.min(
                        stream.qos(), roster.profile().groups().get(place).qos());
                double deliveries = perSecond * traffic.deliveries(entry, place);
                out += deliveries * (publish + (qos == 2 ? reply : 0));
                in += deliveries * qos * reply;
            }
        }
        return new NetworkTraffic(in, out);
    }

    private static double onWire(double bytes, boolean tls) {
        double sent = bytes + (tls ? TLS_RECORD_BYTES : 0);
        return sent + FRAME_BYTES * Math.ceil(sent / SEGMENT_BYTES);
    }
}
