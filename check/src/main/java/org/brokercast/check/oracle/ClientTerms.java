package org.brokercast.check.oracle;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.model.Units;

/** Holds a broker to what one connection's CONNECT allows: its topic aliases, its Receive Maximum and its Maximum Packet Size. */
public final class ClientTerms {
    private final String client;
    private final Options options;
    private final int prefixBytes;
    private final Oracle.Listener listener;
    private final Map<Integer, String> aliases = new HashMap<>();
    private final Set<Integer> unacknowledged = new HashSet<>();

    /** The Receive Maximum, or 0 where it is not judged. */
    private int window;

    public ClientTerms(Connect step, int prefixBytes, Oracle.Listener listener) {
        this.client = step.client();
        this.options = step.options();
        this.window = options.get(Option.RECEIVE_MAXIMUM);
        this.prefixBytes = prefixBytes;
        this.listener = listener;
    }

    /** Judges a packet as it comes, and returns its topic. */
    public String admit(MqttPublishMessage packet) {
        int length = packet.fixedHeader().remainingLength();
        // The first byte, and the length in digits of seven bits.
        int bytes = 1 + (Integer.SIZE - Integer.numberOfLeadingZeros(length) + 6) / 7 + length;
        int mostBytes = options.get(Option.PACKET_SIZE) + prefixBytes;
        if (options.has(Option.PACKET_SIZE) && bytes > mostBytes) {
            String expected = "gets no packet of more than " + mostBytes + " bytes";
            report(Rule.PACKET_SIZE, "3.1.2-24", expected, "a PUBLISH of " + bytes + " bytes");
        }

        if (window > 0
                && packet.fixedHeader().qosLevel().value() > 0
                && unacknowledged.add(packet.variableHeader().packetId())) {
            if (unacknowledged.size() > window) {
                String expected =
                        "has at most " + Units.counted(window, "message") + " whose PUBACK or PUBCOMP it has not sent";
                report(Rule.RECEIVE_MAXIMUM, "3.3.4-9", expected, unacknowledged.size() + " such messages");
            }
            if (unacknowledged.size() == window) {
                listener.saw(Seen.RECEIVE_MAXIMUM_REACHED);
            }
        }
        return options.has(Option.ALIAS_MAXIMUM)
                ? resolve(packet)
                : packet.variableHeader().topicName();
    }

    /** The client has sent its last answer to a packet. */
    public void completed(int packetId) {
        unacknowledged.remove(packetId);
    }

    /** After a PUBREL that was not due, the broker may take the PUBCOMP for that of another message. */
    public void stopCounting() {
        window = 0;
    }

    private String resolve(MqttPublishMessage packet) {
        String topic = packet.variableHeader().topicName();
        int most = options.get(Option.ALIAS_MAXIMUM);
        if (most > 0) {
            listener.saw(Seen.ALIASES_OFFERED_TO_THE_BROKER);
        }
        if (!(packet.variableHeader().properties().getProperty(MqttPropertyType.TOPIC_ALIAS.value())
                instanceof MqttProperties.IntegerProperty property)) {
            return topic;
        }
        int alias = property.value();
        if (alias == 0 || alias > most) {
            String expected = most == 0 ? "gets no topic alias" : "gets only topic aliases from 1 to " + most;
            report(Rule.SERVER_ALIAS, alias == 0 ? "3.3.2-8" : "3.3.2-11", expected, "the alias " + alias);
        } else if (!topic.isEmpty()) {
            aliases.put(alias, topic);
        } else if (!aliases.containsKey(alias)) {
            String expected = "gets only topic aliases that were set on this connection";
            report(Rule.SERVER_ALIAS, "3.3.2-7", expected, "the alias " + alias + " without a topic");
        }
        return aliases.getOrDefault(alias, topic);
    }

    private void report(Rule rule, String statement, String expected, String came) {
        listener.fault(Fault.proven(rule, client + " " + expected, came).citing(statement));
    }
}
