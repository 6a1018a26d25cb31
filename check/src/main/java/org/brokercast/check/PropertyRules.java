package org.brokercast.check;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.brokercast.check.ScenarioStep.Deed;

/** A broker forwards the properties of a message as they came, and assigns client ids (sections 3.3.2.3 and 3.1.3.1). */
final class PropertyRules implements Judge {
    static final Exercise LIVE = new Exercise(
            Seen.FORWARDED_PROPERTIES,
            steps -> furnish(steps.resume().subscribe(steps.qos()).publish(steps.qos()))
                    .publish(0)
                    .with(Option.USER_PROPERTIES)
                    .publish(1),
            Option.USER_PROPERTIES);

    static final Exercise STORED = new Exercise(
            Seen.STORED_PROPERTIES,
            PropertyRules::stored,
            Option.USER_PROPERTIES,
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.QOS_1);

    static final Exercise UNNAMED = new Exercise(
            Seen.ASSIGNED_CLIENT_ID,
            steps -> steps.add(new ScenarioStep.Connect("A", true, true, null))
                    .with(Option.NO_CLIENT_ID)
                    .connect("C", false, null)
                    .with(Option.NO_CLIENT_ID)
                    .subscribe(1)
                    .publish(1)
                    .maybe(Script::leave)
                    .resume()
                    .publish(1),
            Option.NO_CLIENT_ID);

    private static final Map<MqttPropertyType, String> STATEMENTS = new TreeMap<>(Map.of(
            MqttPropertyType.PAYLOAD_FORMAT_INDICATOR,
            "3.3.2-4",
            MqttPropertyType.RESPONSE_TOPIC,
            "3.3.2-15",
            MqttPropertyType.CORRELATION_DATA,
            "3.3.2-16",
            MqttPropertyType.CONTENT_TYPE,
            "3.3.2-20"));

    enum Seen implements Situation {
        FORWARDED_PROPERTIES,
        STORED_PROPERTIES,
        ASSIGNED_CLIENT_ID
    }

    private static Script furnish(Script steps) {
        Option.FORWARDED.forEach(steps::with);
        return steps;
    }

    /** The broker must keep the properties in a queue, with a will, and with a retained message. */
    private static Script stored(Script steps) {
        furnish(steps.resume().subscribe(1).leave().publish(steps.qos(), true, 1));
        return furnish(steps.testator(false, false))
                .act("C", Deed.DROP)
                .resume()
                .subscribe(1);
    }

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
                report(session, message, type, statement, expected, came);
            }
        });
        List<String> expected = MessageProperties.values(sent, MqttPropertyType.USER_PROPERTY);
        List<String> came = MessageProperties.values(arrival.properties(), MqttPropertyType.USER_PROPERTY);
        // A broker may add user properties of its own.
        List<String> ours = came.stream().filter(expected::contains).toList();
        if (!ours.equals(expected)) {
            String statement = !ours.containsAll(expected) ? "3.3.2-17" : message.will() ? "3.1.3-10" : "3.3.2-18";
            report(session, message, MqttPropertyType.USER_PROPERTY, statement, expected, came);
        }
        session.saw(Seen.FORWARDED_PROPERTIES, !expected.isEmpty());
        session.saw(Seen.STORED_PROPERTIES, !expected.isEmpty() && obligation.rule != Rule.DELIVERY);
    }

    private static void report(
            SessionModel session,
            Message message,
            MqttPropertyType type,
            String statement,
            List<String> expected,
            List<String> came) {
        session.fault(
                Rule.PROPERTIES,
                statement,
                Fault.Certainty.PROVEN,
                "gets " + message + phrase(type, expected),
                message + phrase(type, came));
    }

    private static String phrase(MqttPropertyType type, List<String> values) {
        return values.isEmpty()
                ? " without a " + MessageProperties.name(type)
                : " with the " + MessageProperties.name(type) + " " + String.join(", ", values);
    }
}
