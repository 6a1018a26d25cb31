package org.brokercast.check;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.brokercast.model.Units;

/** Holds a broker to what one connection's CONNECT allows: its topic aliases, its Receive Maximum and its Maximum Packet Size. */
final class ClientTerms {
    private final String client;
    private final Options options;
    private final int prefixBytes;
    private final Oracle.Listener listener;
    private final Map<Integer, String> aliases = new HashMap<>();
    private final Set<Integer> unacknowledged = new HashSet<>();

    /** The Receive Maximum, or 0 where it is not judged. */
    private int window;

    ClientTerms(ScenarioStep.Connect step, int prefixBytes, Oracle.Listener listener) {
        this.client = step.client();
        this.options = step.options();
        this.window = options.get(Option.RECEIVE_MAXIMUM);
        this.prefixBytes = prefixBytes;
        this.listener = listener;
    }

    /** Judges a packet as it comes, and returns its topic. */
    String admit(MqttPublishMessage packet) {
        int length = packet.fixedHeader().remainingLength();
        // The first byte, and the length in digits of seven bits.
        int bytes = 1 + (Integer.SIZE - Integer.numberOfLeadingZeros(length) + 6) / 7 + length;
        int mostBytes = options.get(Option.PACKET_SIZE) + prefixBytes;
        if (options.has(Option.PACKET_SIZE) && bytes > mostBytes) {
            report(
                    Rule.PACKET_SIZE,
                    "3.1.2-24",
                    "gets no packet of more than " + mostBytes + " bytes",
                    "a PUBLISH of " + bytes + " bytes");
        }

        if (window > 0
                && packet.fixedHeader().qosLevel().value() > 0
                && unacknowledged.add(packet.variableHeader().packetId())) {
            if (unacknowledged.size() > window) {
                report(
                        Rule.RECEIVE_MAXIMUM,
                        "3.3.4-9",
                        "has at most " + Units.counted(window, "message") + " whose PUBACK or PUBCOMP it has not sent",
                        unacknowledged.size() + " such messages");
            }
            if (unacknowledged.size() == window) {
                listener.saw(FlowRules.Seen.RECEIVE_MAXIMUM_REACHED);
            }
        }
        return options.has(Option.ALIAS_MAXIMUM)
                ? resolve(packet)
                : packet.variableHeader().topicName();
    }

    /** The client has sent its last answer to a packet. */
    void completed(int packetId) {
        unacknowledged.remove(packetId);
    }

    /** After a PUBREL that was not due, the broker may take the PUBCOMP for that of another message. */
    void stopCounting() {
        window = 0;
    }

    private String resolve(MqttPublishMessage packet) {
        String topic = packet.variableHeader().topicName();
        int most = options.get(Option.ALIAS_MAXIMUM);
        if (most > 0) {
            listener.saw(AliasRules.Seen.ALIASES_OFFERED_TO_THE_BROKER);
        }
        if (!(packet.variableHeader().properties().getProperty(MqttPropertyType.TOPIC_ALIAS.value())
                instanceof MqttProperties.IntegerProperty property)) {
            return topic;
        }
        int alias = property.value();
        if (alias == 0 || alias > most) {
            report(
                    Rule.SERVER_ALIAS,
                    alias == 0 ? "3.3.2-8" : "3.3.2-11",
                    most == 0 ? "gets no topic alias" : "gets only topic aliases from 1 to " + most,
                    "the alias " + alias);
        } else if (!topic.isEmpty()) {
            aliases.put(alias, topic);
        } else if (!aliases.containsKey(alias)) {
            report(
                    Rule.SERVER_ALIAS,
                    "3.3.2-7",
                    "gets only topic aliases that were set on this connection",
                    "the alias " + alias + " without a topic");
        }
        return aliases.getOrDefault(alias, topic);
    }

    private void report(Rule rule, String statement, String expected, String came) {
        listener.fault(new Fault(rule, Fault.Certainty.PROVEN, client + " " + expected, came).citing(statement));
    }
}
