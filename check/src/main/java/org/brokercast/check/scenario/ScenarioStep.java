package org.brokercast.check.scenario;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.brokercast.check.standard.Labels;
import org.brokercast.check.standard.Offence;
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
@SuppressWarnings("MissingOverride") // The components client and options implement the methods of their names.
public sealed interface ScenarioStep {
    String client();

    /** The same step by another client, with other topics and filters, and with other options if it takes any. */
    ScenarioStep with(String other, UnaryOperator<String> rename, Options others);

    default ScenarioStep by(String other) {
        return with(other, name -> name, options());
    }

    default ScenarioStep renamed(UnaryOperator<String> rename) {
        return with(client(), rename, options());
    }

    default ScenarioStep with(Option option, int value) {
        return with(client(), name -> name, options().with(option, value));
    }

    /** The same step with only some of its options. */
    default ScenarioStep keeping(Predicate<Option> kept) {
        return with(client(), name -> name, options().keeping(kept));
    }

    /** The same step at no higher QoS than this, and without RETAIN unless it may have that. */
    default ScenarioStep lowered(int mostQos, boolean mayRetain) {
        return this;
    }

    default Options options() {
        return Options.NONE;
    }

    /** Its topic or filter, if it has one. */
    default Optional<String> name() {
        if (this instanceof Connect connect) {
            return Optional.ofNullable(connect.will).map(Will::topic);
        } else if (this instanceof Publish publish) {
            return Optional.of(publish.topic);
        } else if (this instanceof Subscribe subscribe) {
            return Optional.of(subscribe.filter);
        }
        return this instanceof Unsubscribe unsubscribe ? Optional.of(unsubscribe.filter) : Optional.empty();
    }

    /** The filter of a subscribe or unsubscribe, with the name of its shared group. */
    default String sharedFilter() {
        return options().shared(name().orElseThrow());
    }

    default boolean is(Deed deed) {
        return this instanceof Act act && act.deed() == deed;
    }

    /** Whether its client can do nothing more on its connection afterwards. */
    default boolean endsConnection() {
        return is(Deed.DISCONNECT)
                || is(Deed.DROP)
                || is(Deed.FALL_SILENT)
                || (this instanceof Offend offend && offend.offence().opening().isEmpty());
    }

    /** What a connection leaves to be published if it breaks. */
    record Will(String topic, int qos, boolean retain) {
        public Will {
            TopicNames.checkTopic(topic);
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
            String client,
            boolean clean,
            boolean keep,
            @Nullable Will will,
            Options options) implements ScenarioStep {
        /** So that a session which could not be cleaned up goes by itself, on MQTT 5. */
        private static final int USUAL_EXPIRY_SECONDS = 600;

        public Connect {
            options = Options.orNone(options);
        }

        public Connect(String client, boolean clean, boolean keep, @Nullable Will will) {
            this(client, clean, keep, will, Options.NONE);
        }

        /** One that discards any stored session, and leaves neither a session nor a will. */
        public static Connect fresh(String client) {
            return new Connect(client, true, false, null);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
            Will renamed = will == null ? null : new Will(rename.apply(will.topic), will.qos, will.retain);
            return new Connect(other, clean, keep, renamed, others);
        }

        @Override
        public ScenarioStep lowered(int mostQos, boolean mayRetain) {
            return will == null
                    ? this
                    : leaving(new Will(will.topic, Math.min(will.qos, mostQos), will.retain && mayRetain));
        }

        public Connect leaving(@Nullable Will other) {
            return new Connect(client, clean, keep, other, options);
        }

        public Connect starting(boolean otherClean, boolean otherKeep) {
            return new Connect(client, otherClean, otherKeep, will, options);
        }

        public int expirySeconds() {
            return options.has(Option.SESSION_EXPIRY)
                    ? options.get(Option.SESSION_EXPIRY)
                    : keep ? USUAL_EXPIRY_SECONDS : 0;
        }
    }

    public record Subscribe(String client, String filter, int qos, Options options) implements ScenarioStep {
        public Subscribe {
            TopicNames.checkFilter(filter);
            check("qos", qos, 0, 2);
            options = Options.orNone(options);
        }

        public Subscribe(String client, String filter, int qos) {
            this(client, filter, qos, Options.NONE);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
            return new Subscribe(other, rename.apply(filter), qos, others);
        }

        @Override
        public ScenarioStep lowered(int mostQos, boolean mayRetain) {
            return new Subscribe(client, filter, Math.min(qos, mostQos), options);
        }
    }

    public record Unsubscribe(String client, String filter, Options options) implements ScenarioStep {
        public Unsubscribe {
            TopicNames.checkFilter(filter);
            options = Options.orNone(options);
        }

        public Unsubscribe(String client, String filter) {
            this(client, filter, Options.NONE);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
            return new Unsubscribe(other, rename.apply(filter), others);
        }
    }

    /**
     * Publishes {@code count} messages without waiting in between.
     *
     * @param bytes of each payload: none, or at least {@link Message#USUAL_BYTES}, which leaves room for its number
     * @param resend whether a QoS 2 message is sent again before its PUBREL, as MQTT 3.1.1 allows
     */
    record Publish(
            String client, String topic, int qos, boolean retain, int count, int bytes, boolean resend, Options options)
            implements ScenarioStep {

        public static final int MOST_BYTES = 100_000;
        private static final int MOST_COUNT = 100;

        public Publish {
            TopicNames.checkTopic(topic);
            check("qos", qos, 0, 2);
            check("count", count, 1, bytes == 0 ? 1 : MOST_COUNT);
            check("bytes", bytes, bytes == 0 ? 0 : Message.USUAL_BYTES, MOST_BYTES);
            resend = resend && qos == 2;
            options = Options.orNone(options);
        }

        /** One message of the usual size. */
        public Publish(String client, String topic, int qos, boolean retain) {
            this(client, topic, qos, retain, 1, Message.USUAL_BYTES, false, Options.NONE);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
            return new Publish(other, rename.apply(topic), qos, retain, count, bytes, resend, others);
        }

        @Override
        public ScenarioStep lowered(int mostQos, boolean mayRetain) {
            return flagged(Math.min(qos, mostQos), retain && mayRetain, resend);
        }

        public Publish flagged(int otherQos, boolean otherRetain, boolean otherResend) {
            return new Publish(client, topic, otherQos, otherRetain, count, bytes, otherResend, options);
        }

        public Publish sized(int otherCount, int otherBytes) {
            return new Publish(client, topic, qos, retain, otherCount, otherBytes, resend, options);
        }
    }

    /** A step that needs no topic. */
    record Act(String client, Deed deed, Options options) implements ScenarioStep {
        public Act {
            Objects.requireNonNull(deed, "deed");
            options = Options.orNone(options);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
            return new Act(other, deed, others);
        }
    }

    /** Lets time pass for all clients. A delay or expiry that may run out meanwhile is waited for until it surely has. */
    record Wait(String client, int seconds) implements ScenarioStep {
        public Wait {
            check("seconds", seconds, 1, 30);
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
            return this;
        }
    }

    /** Sends what the standard forbids. */
    record Offend(String client, Offence offence) implements ScenarioStep {
        public Offend {
            Objects.requireNonNull(offence, "offence");
        }

        @Override
        public ScenarioStep with(String other, UnaryOperator<String> rename, Options others) {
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

        public Act by(String client) {
            return new Act(client, this, Options.NONE);
        }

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
