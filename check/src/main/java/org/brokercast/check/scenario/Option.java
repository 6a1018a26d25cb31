package org.brokercast.check.scenario;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.standard.Labels;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;

/**
 * What a step can ask for beyond the basics. Each has a number as its value, which is 1 for a plain switch. Where a scenario
 * needs several to show a fault, the first of them names its rule.
 */
public enum Option implements Capability {
    SHARE("shared subscriptions", "in the shared group g%d", 1, 9),
    TOPIC_ALIAS("topic aliases", "with the topic alias %d, or the highest that is allowed", 1, 65_535),
    ALIAS_MAXIMUM("topic aliases from the broker", "with a Topic Alias Maximum of %d", 0, 65_535),
    PACKET_SIZE("a Maximum Packet Size", "with a Maximum Packet Size of %d bytes", 500, 1_000_000),
    RECEIVE_MAXIMUM("a Receive Maximum", "with a Receive Maximum of %d", 1, 65_535),
    KEEP_ALIVE("a short keep-alive", "with a keep-alive of %d s", 2, 20),
    WILL_DELAY("a will delay", "with a will delay of %d s", 1, 60),
    KEEP_WILL("DISCONNECT with a will", "with reason 0x04, which asks for the will", 1, 1),
    MESSAGE_EXPIRY("message expiry", "with a message expiry of %d s", 1, 600),
    SESSION_EXPIRY("a short session expiry", "", 1, 60),
    NEW_EXPIRY("a session expiry in DISCONNECT", "with a new session expiry of %d s", 0, 600),
    NO_LOCAL("No Local", "with No Local", 1, 1),
    RETAIN_AS_PUBLISHED("Retain As Published", "with Retain As Published", 1, 1),
    RETAIN_HANDLING("Retain Handling", "with Retain Handling %d", 1, 2),
    SUBSCRIPTION_ID("subscription identifiers", "with the subscription identifier %d", 1, 268_435_455),
    NO_CLIENT_ID("assigned client ids", "with an empty client id", 1, 1),
    USER_PROPERTIES("user properties", "with user properties", 1, 1),
    RESPONSE_TOPIC("a response topic", "with a response topic", 1, 1),
    CORRELATION_DATA("correlation data", "with correlation data", 1, 1),
    CONTENT_TYPE("a content type", "with a content type", 1, 1),
    PAYLOAD_FORMAT("a payload format", "marked as UTF-8", 1, 1);

    /** The properties that a broker forwards unchanged. */
    public static final List<Option> FORWARDED =
            List.of(USER_PROPERTIES, RESPONSE_TOPIC, CORRELATION_DATA, CONTENT_TYPE, PAYLOAD_FORMAT);

    public final int least;
    public final int most;
    private final String phrase;
    private final String template;

    Option(String phrase, String template, int least, int most) {
        this.phrase = phrase;
        this.template = template;
        this.least = least;
        this.most = most;
    }

    /** The rule under which a fault is reported that shows only with this option. */
    public Rule rule() {
        return switch (this) {
            case SHARE -> Rule.SHARED_DELIVERY;
            case TOPIC_ALIAS -> Rule.CLIENT_ALIAS;
            case ALIAS_MAXIMUM -> Rule.SERVER_ALIAS;
            case RECEIVE_MAXIMUM -> Rule.RECEIVE_MAXIMUM;
            case PACKET_SIZE -> Rule.PACKET_SIZE;
            case KEEP_ALIVE -> Rule.KEEP_ALIVE;
            case WILL_DELAY, KEEP_WILL -> Rule.WILL_DELAY;
            case MESSAGE_EXPIRY -> Rule.MESSAGE_EXPIRY;
            case SESSION_EXPIRY, NEW_EXPIRY -> Rule.SESSION_EXPIRY;
            case NO_LOCAL -> Rule.NO_LOCAL;
            case RETAIN_AS_PUBLISHED -> Rule.RETAIN_AS_PUBLISHED;
            case RETAIN_HANDLING -> Rule.RETAIN_HANDLING;
            case SUBSCRIPTION_ID -> Rule.SUBSCRIPTION_ID;
            case NO_CLIENT_ID -> Rule.ASSIGNED_ID;
            case USER_PROPERTIES, RESPONSE_TOPIC, CORRELATION_DATA, CONTENT_TYPE, PAYLOAD_FORMAT -> Rule.PROPERTIES;
        };
    }

    public boolean existsIn(Protocol protocol) {
        return protocol == Protocol.V5 || this == KEEP_ALIVE;
    }

    /** Whether it means anything for a step. The options of a message stand on a connect for its will. */
    public boolean suits(ScenarioStep step) {
        boolean will = step instanceof Connect connect && connect.will() != null;
        return switch (this) {
            case SHARE -> step instanceof Subscribe || step instanceof ScenarioStep.Unsubscribe;
            case NO_LOCAL -> step instanceof Subscribe && !step.options().has(SHARE);
            case RETAIN_AS_PUBLISHED, RETAIN_HANDLING, SUBSCRIPTION_ID -> step instanceof Subscribe;
            case TOPIC_ALIAS -> step instanceof ScenarioStep.Publish;
            case ALIAS_MAXIMUM, RECEIVE_MAXIMUM, PACKET_SIZE, KEEP_ALIVE -> step instanceof Connect;
            case SESSION_EXPIRY -> step instanceof Connect connect && connect.keep();
            case NO_CLIENT_ID -> step instanceof Connect connect && connect.clean();
            case WILL_DELAY -> will;
            case KEEP_WILL, NEW_EXPIRY -> step.is(ScenarioStep.Deed.DISCONNECT);
            case MESSAGE_EXPIRY, USER_PROPERTIES, RESPONSE_TOPIC, CORRELATION_DATA, CONTENT_TYPE, PAYLOAD_FORMAT ->
                will || step instanceof ScenarioStep.Publish;
        };
    }

    /** For a story. It is empty for an option that the step's own sentence tells. */
    String tell(int value) {
        return template.isEmpty() ? "" : ", " + Units.format(template, value);
    }

    @Override
    public Scenario removeFrom(Scenario scenario) {
        return scenario.map(step -> step.keeping(option -> option != this));
    }

    @Override
    public String phrase() {
        return phrase;
    }

    @JsonValue
    @Override
    public String toString() {
        return Labels.of(this);
    }
}
