package org.brokercast.check.oracle;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.MessageProperties;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** A broker forwards the properties of a message as they came (section 3.3.2.3). */
final class PropertyJudge implements Judge {

    private static final Map<MqttPropertyType, String> STATEMENTS = new TreeMap<>(Map.ofEntries(
            Map.entry(MqttPropertyType.PAYLOAD_FORMAT_INDICATOR, "3.3.2-4"),
            Map.entry(MqttPropertyType.RESPONSE_TOPIC, "3.3.2-15"),
            Map.entry(MqttPropertyType.CORRELATION_DATA, "3.3.2-16"),
            Map.entry(MqttPropertyType.CONTENT_TYPE, "3.3.2-20")));

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        Message message = obligation.message;
        MqttProperties sent = MessageProperties.of(message);
        STATEMENTS.forEach((type, statement) -> {
            List<String> expected = MessageProperties.values(sent, type);
            // A payload format of 0 says the same as none.
            List<String> came = MessageProperties.values(arrival.properties(), type).stream()
                    .filter(value -> !value.equals("0"))
                    .toList();
            if (!came.equals(expected)) {
                report(session, statement, message + phrase(type, expected), message + phrase(type, came));
            }
        });
        MqttPropertyType user = MqttPropertyType.USER_PROPERTY;
        List<String> expected = MessageProperties.values(sent, user);
        List<String> came = MessageProperties.values(arrival.properties(), user);
        // A broker may add user properties of its own.
        List<String> ours = came.stream().filter(expected::contains).toList();
        if (!ours.equals(expected)) {
            String statement = !ours.containsAll(expected) ? "3.3.2-17" : message.will() ? "3.1.3-10" : "3.3.2-18";
            report(session, statement, message + phrase(user, expected), message + phrase(user, came));
        }
        session.saw(Seen.FORWARDED_PROPERTIES, !expected.isEmpty());
        session.saw(Seen.STORED_PROPERTIES, !expected.isEmpty() && obligation.rule != Rule.DELIVERY);
    }

    private static void report(SessionModel session, String statement, String expected, String came) {
        session.fault(Rule.PROPERTIES, statement, Certainty.PROVEN, "gets " + expected, came);
    }

    private static String phrase(MqttPropertyType type, List<String> values) {
        return values.isEmpty()
                ? " without a " + MessageProperties.name(type)
                : " with the " + MessageProperties.name(type) + " " + String.join(", ", values);
    }
}
