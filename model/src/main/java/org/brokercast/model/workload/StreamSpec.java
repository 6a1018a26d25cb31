package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of a group's {@code streams}, as it stands in a profile. Exactly one of {@code rate}, {@code when}, {@code at} and
 * {@code answers} is present. {@link MessageStream} is what it comes to in a fleet.
 *
 * @param to the share of the clients that a topic with {@code {each:GROUP}} names, or else of those that send
 * @param after how long a client takes to answer
 * @param expiry short for that of the {@code message}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record StreamSpec(
        String name,
        @Nullable Rate rate,
        @Nullable Rhythm arrivals,
        @Nullable Event when,
        @Nullable Duration at,
        LoadStage.@Nullable Percent to,
        @Nullable String answers,
        @Nullable Think after,
        @Nullable String topic,
        @Nullable Integer topics,
        @Nullable String responseTopic,
        @Nullable Payload payload,
        @Nullable Integer qos,
        @Nullable Duration expiry,
        @Nullable MessageForm message)
        implements StreamSpecBuilder.With {
    /** What a requirement reads as a word of its own, in lower case. No stream has such a name. */
    public static final List<String> WORDS_OF_RULES = List.of(
            "delivery",
            "ack",
            "acknowledgement",
            "publish",
            "connect",
            "subscribe",
            "unsubscribe",
            "disconnect",
            "session",
            "roundtrip",
            "will");

    /** What a stream can wait for. */
    public enum Event {
        CONNECT;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public StreamSpec {
        require(
                name != null && name.matches(Group.NAME),
                "a stream needs a name that starts with a letter, and has at most 40 letters, digits, spaces, - and _.");
        require(
                !WORDS_OF_RULES.contains(name.toLowerCase(Locale.ROOT)),
                "'" + name + "' is a word of the requirements. Rename the stream.");
        String stream = "the stream '" + name + "' ";
        require(
                Stream.of(rate, when, at, answers).filter(Objects::nonNull).count() == 1,
                stream + "needs one of rate, when, at and answers, as in rate: 1/10s, when: connect or at: 60s.");
        require(arrivals == null || rate != null, stream + "has arrivals, which need a rate.");
        require(after == null || answers != null, stream + "has 'after', which belongs to a stream that answers.");
        require(topic != null || answers != null, stream + "needs a topic, such as \"devices/{id}/" + name + "\".");
        require(
                answers == null || Stream.of(to, topics, responseTopic).allMatch(Objects::isNull),
                stream + "goes to whoever asked, so it takes no to, topics or responseTopic.");
        require(to == null || (to.share() > 0 && to.share() <= 1), stream + "needs a 'to' above 0% and up to 100%.");
        require(
                topics == null
                        || (topics >= 1
                                && topics <= Profile.MAX_LOAD_CLIENTS
                                && String.valueOf(topic).contains("{n")),
                stream + "has topics, which is how many numbers the {n} in its topic takes, from 1 to "
                        + Profile.MAX_LOAD_CLIENTS + ".");
        require(qos == null || (qos >= 0 && qos <= 2), stream + "needs a qos of 0, 1 or 2.");
        require(
                expiry == null || message == null || message.expiry() == null,
                stream + "has an expiry twice. Keep one.");
    }

    /** The same with all that it takes from its group, and with the names of the clients in its topics. */
    StreamSpec completed(
            int groupQos, MessageForm groupMessage, @Nullable Payload groupPayload, UnaryOperator<String> expand) {
        MessageForm given = Objects.requireNonNullElse(message, groupMessage);
        MessageForm form = expiry == null ? given : given.withExpiry(expiry);
        return with(spec -> spec.qos(Objects.requireNonNullElse(qos, groupQos))
                .expiry(null)
                .message(form.equals(MessageForm.PLAIN) ? null : form)
                .payload(payload != null ? payload : groupPayload != null ? groupPayload : form.usualSizes())
                .topic(topic == null ? null : expand.apply(topic))
                .responseTopic(responseTopic == null ? null : expand.apply(responseTopic)));
    }

    MessageForm form() {
        return Objects.requireNonNullElse(message, MessageForm.PLAIN);
    }

    StreamSpec forming(UnaryOperator<MessageForm> change) {
        return message == null ? this : withMessage(change.apply(message));
    }

    int level() {
        return Objects.requireNonNull(qos);
    }
}
