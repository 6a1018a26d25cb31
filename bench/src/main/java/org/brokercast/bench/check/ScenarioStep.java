package org.brokercast.bench.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/** One thing that one client does. Clients are named by a capital letter. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
    @JsonSubTypes.Type(value = ScenarioStep.Connect.class, name = "connect"),
    @JsonSubTypes.Type(value = ScenarioStep.Subscribe.class, name = "subscribe"),
    @JsonSubTypes.Type(value = ScenarioStep.Unsubscribe.class, name = "unsubscribe"),
    @JsonSubTypes.Type(value = ScenarioStep.Publish.class, name = "publish"),
    @JsonSubTypes.Type(value = ScenarioStep.Act.class, name = "act")
})
sealed interface ScenarioStep {
    String client();

    /** The same step by another client, or with other topics and filters. */
    ScenarioStep with(String other, UnaryOperator<String> rename);

    /** Its topic or filter, if it has one. */
    Optional<String> name();

    /** Whether its client is without a connection afterwards. */
    default boolean endsConnection() {
        return this instanceof Act act && act.deed() != Deed.STALL;
    }

    /** What a connection leaves to be published if it breaks. */
    record Will(String topic, int qos, boolean retain) {
        public Will {
            Names.checkTopic(topic);
            check("qos", qos, 0, 2);
        }
    }

    /**
     * Opens a connection. Where the client has one, that is a takeover.
     *
     * @param clean whether it discards a stored session
     * @param keep whether the session outlasts the connection; on MQTT 3.1.1, the opposite of {@code clean}
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Connect(
            @Override String client,
            boolean clean,
            boolean keep,
            @Nullable Will will) implements ScenarioStep {
        @Override
        public Connect with(String other, UnaryOperator<String> rename) {
            return new Connect(
                    other,
                    clean,
                    keep,
                    will == null ? null : new Will(rename.apply(will.topic), will.qos, will.retain));
        }

        Connect leaving(@Nullable Will other) {
            return new Connect(client, clean, keep, other);
        }

        @Override
        public Optional<String> name() {
            return Optional.ofNullable(will).map(Will::topic);
        }
    }

    record Subscribe(@Override String client, String filter, int qos) implements ScenarioStep {
        public Subscribe {
            Names.checkFilter(filter);
            check("qos", qos, 0, 2);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Subscribe(other, rename.apply(filter), qos);
        }

        @Override
        public Optional<String> name() {
            return Optional.of(filter);
        }
    }

    record Unsubscribe(@Override String client, String filter) implements ScenarioStep {
        public Unsubscribe {
            Names.checkFilter(filter);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Unsubscribe(other, rename.apply(filter));
        }

        @Override
        public Optional<String> name() {
            return Optional.of(filter);
        }
    }

    /**
     * Publishes {@code count} messages without waiting in between.
     *
     * @param bytes of each payload: none, or at least {@link #USUAL_BYTES}, which leaves room for its number
     * @param resend whether a QoS 2 message is sent again before its PUBREL, as MQTT 3.1.1 allows
     */
    record Publish(@Override String client, String topic, int qos, boolean retain, int count, int bytes, boolean resend)
            implements ScenarioStep {
        static final int USUAL_BYTES = 8;
        static final int MOST_BYTES = 100_000;
        static final int MOST_COUNT = 100;

        public Publish {
            Names.checkTopic(topic);
            check("qos", qos, 0, 2);
            check("count", count, 1, bytes == 0 ? 1 : MOST_COUNT);
            check("bytes", bytes, bytes == 0 ? 0 : USUAL_BYTES, MOST_BYTES);
            resend = resend && qos == 2;
        }

        @Override
        public Publish with(String other, UnaryOperator<String> rename) {
            return new Publish(other, rename.apply(topic), qos, retain, count, bytes, resend);
        }

        Publish flagged(int otherQos, boolean otherRetain, boolean otherResend) {
            return new Publish(client, topic, otherQos, otherRetain, count, bytes, otherResend);
        }

        Publish sized(int otherCount, int otherBytes) {
            return new Publish(client, topic, qos, retain, otherCount, otherBytes, resend);
        }

        @Override
        public Optional<String> name() {
            return Optional.of(topic);
        }
    }

    /** A step that needs no topic. */
    record Act(@Override String client, Deed deed) implements ScenarioStep {
        public Act {
            Objects.requireNonNull(deed, "deed");
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Act(other, deed);
        }

        @Override
        public Optional<String> name() {
            return Optional.empty();
        }
    }

    enum Deed {
        /** Sends DISCONNECT. */
        DISCONNECT,
        /** Closes the socket without a word. */
        DROP,
        /** Stops acknowledging messages, for the rest of the connection. */
        STALL;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static void check(String key, int value, int least, int most) {
        if (value < least || value > most) {
            throw new InputException(key + " must lie between " + least + " and " + most + ".");
        }
    }
}
