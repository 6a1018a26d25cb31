package org.brokercast.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/** One thing that one client does. Clients are named by a capital letter. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
    @JsonSubTypes.Type(value = ScenarioStep.Connect.class, name = "connect"),
    @JsonSubTypes.Type(value = ScenarioStep.Subscribe.class, name = "subscribe"),
    @JsonSubTypes.Type(value = ScenarioStep.Unsubscribe.class, name = "unsubscribe"),
    @JsonSubTypes.Type(value = ScenarioStep.Publish.class, name = "publish"),
    @JsonSubTypes.Type(value = ScenarioStep.Act.class, name = "act"),
    @JsonSubTypes.Type(value = ScenarioStep.Wait.class, name = "wait"),
    @JsonSubTypes.Type(value = ScenarioStep.Offend.class, name = "offend")
})
sealed interface ScenarioStep {
    String client();

    /** The same step by another client, or with other topics and filters. */
    ScenarioStep with(String other, UnaryOperator<String> rename);

    /** The same step with other options, if it takes any. */
    default ScenarioStep with(Options others) {
        return this;
    }

    default Options options() {
        return Options.NONE;
    }

    /** Its topic or filter, if it has one. */
    default Optional<String> name() {
        return Optional.empty();
    }

    default boolean is(Deed deed) {
        return this instanceof Act act && act.deed() == deed;
    }

    /** Whether its client can do nothing more on its connection afterwards. */
    default boolean endsConnection() {
        return is(Deed.DISCONNECT)
                || is(Deed.DROP)
                || is(Deed.FALL_SILENT)
                || (this instanceof Offend offend && !offend.offence().opensConnection());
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
    record Connect(
            @Override String client,
            boolean clean,
            boolean keep,
            @Nullable Will will,
            @Override Options options) implements ScenarioStep {
        /** So that a session which could not be cleaned up goes by itself, on MQTT 5. */
        static final int USUAL_EXPIRY_SECONDS = 600;

        public Connect {
            options = Options.orNone(options);
        }

        Connect(String client, boolean clean, boolean keep, @Nullable Will will) {
            this(client, clean, keep, will, Options.NONE);
        }

        @Override
        public Connect with(String other, UnaryOperator<String> rename) {
            return new Connect(
                    other,
                    clean,
                    keep,
                    will == null ? null : new Will(rename.apply(will.topic), will.qos, will.retain),
                    options);
        }

        @Override
        public Connect with(Options others) {
            return new Connect(client, clean, keep, will, others);
        }

        Connect leaving(@Nullable Will other) {
            return new Connect(client, clean, keep, other, options);
        }

        Connect starting(boolean otherClean, boolean otherKeep) {
            return new Connect(client, otherClean, otherKeep, will, options);
        }

        int expirySeconds() {
            return options.has(Option.SESSION_EXPIRY)
                    ? options.get(Option.SESSION_EXPIRY)
                    : keep ? USUAL_EXPIRY_SECONDS : 0;
        }

        @Override
        public Optional<String> name() {
            return Optional.ofNullable(will).map(Will::topic);
        }
    }

    record Subscribe(
            @Override String client,
            String filter,
            int qos,
            @Override Options options) implements ScenarioStep {
        public Subscribe {
            Names.checkFilter(filter);
            check("qos", qos, 0, 2);
            options = Options.orNone(options);
        }

        Subscribe(String client, String filter, int qos) {
            this(client, filter, qos, Options.NONE);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Subscribe(other, rename.apply(filter), qos, options);
        }

        @Override
        public ScenarioStep with(Options others) {
            return new Subscribe(client, filter, qos, others);
        }

        Subscribe at(int otherQos) {
            return new Subscribe(client, filter, otherQos, options);
        }

        @Override
        public Optional<String> name() {
            return Optional.of(filter);
        }
    }

    record Unsubscribe(
            @Override String client,
            String filter,
            @Override Options options) implements ScenarioStep {
        public Unsubscribe {
            Names.checkFilter(filter);
            options = Options.orNone(options);
        }

        Unsubscribe(String client, String filter) {
            this(client, filter, Options.NONE);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Unsubscribe(other, rename.apply(filter), options);
        }

        @Override
        public ScenarioStep with(Options others) {
            return new Unsubscribe(client, filter, others);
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
    record Publish(
            @Override String client,
            String topic,
            int qos,
            boolean retain,
            int count,
            int bytes,
            boolean resend,
            @Override Options options)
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
            options = Options.orNone(options);
        }

        Publish(String client, String topic, int qos, boolean retain, int count, int bytes, boolean resend) {
            this(client, topic, qos, retain, count, bytes, resend, Options.NONE);
        }

        @Override
        public Publish with(String other, UnaryOperator<String> rename) {
            return new Publish(other, rename.apply(topic), qos, retain, count, bytes, resend, options);
        }

        @Override
        public Publish with(Options others) {
            return new Publish(client, topic, qos, retain, count, bytes, resend, others);
        }

        Publish flagged(int otherQos, boolean otherRetain, boolean otherResend) {
            return new Publish(client, topic, otherQos, otherRetain, count, bytes, otherResend, options);
        }

        Publish sized(int otherCount, int otherBytes) {
            return new Publish(client, topic, qos, retain, otherCount, otherBytes, resend, options);
        }

        @Override
        public Optional<String> name() {
            return Optional.of(topic);
        }
    }

    /** A step that needs no topic. */
    record Act(@Override String client, Deed deed, @Override Options options) implements ScenarioStep {
        public Act {
            Objects.requireNonNull(deed, "deed");
            options = Options.orNone(options);
        }

        Act(String client, Deed deed) {
            this(client, deed, Options.NONE);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Act(other, deed, options);
        }

        @Override
        public ScenarioStep with(Options others) {
            return new Act(client, deed, others);
        }
    }

    /** Lets time pass for all clients. A delay or expiry that may run out meanwhile is waited for until it surely has. */
    record Wait(@Override String client, int seconds) implements ScenarioStep {
        public Wait {
            check("seconds", seconds, 1, 30);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return this;
        }
    }

    /** Sends what the standard forbids. */
    record Offend(@Override String client, Offence offence) implements ScenarioStep {
        public Offend {
            Objects.requireNonNull(offence, "offence");
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename) {
            return new Offend(other, offence);
        }
    }

    enum Deed {
        /** Sends DISCONNECT. */
        DISCONNECT,
        /** Closes the socket without a word. */
        DROP,
        /** Stops acknowledging messages. */
        STALL,
        /** Acknowledges what came while it stalled, and goes on acknowledging. */
        CATCH_UP,
        /** The same, but it answers what came while it stalled with an error code. */
        REJECT,
        /** Sends nothing more, and leaves the socket open. */
        FALL_SILENT,
        /** Sends its next steps in one write, and does not wait for the answers before another burst. */
        BURST,
        /** The broker is stopped and started again, which ends every connection. */
        RESTART;

        @JsonValue
        @Override
        public String toString() {
            return Labels.of(this);
        }
    }

    static void check(String key, int value, int least, int most) {
        if (value < least || value > most) {
            throw new InputException(key + " must lie between " + least + " and " + most + ".");
        }
    }
}
