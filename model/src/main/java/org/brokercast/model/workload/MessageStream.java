package org.brokercast.model.workload;

import java.util.List;

/**
 * One kind of message that the clients of a group send. A group without {@code streams} has one under its own name, and a
 * will is one too.
 *
 * @param index its place among the streams of the profile
 * @param place that of its group
 * @param topics how many numbers a client chooses among
 * @param each whether it goes to all of those at once, and not to one that is drawn
 * @param share of those topics if so, and else of the clients that send
 */
public record MessageStream(
        int index,
        int place,
        String name,
        Trigger trigger,
        TopicPattern topic,
        int topics,
        boolean each,
        double share,
        Payload payload,
        int qos,
        MessageForm message) {
    private static final double ROUNDING = 1e-9;

    /** What makes a client send. */
    public sealed interface Trigger {}

    /** A moment in the life of a client. */
    public enum Moment implements Trigger {
        /** The think time or rate of a group without {@code streams}. */
        GROUP_PACE,
        CONNECT,
        /** Its connection breaks, and the broker sends its will. */
        BREAK
    }

    /** A rate for each client. */
    public record Repeated(Rate rate, Rhythm rhythm) implements Trigger {}

    /** A time since the stretch that counts began. */
    public record Once(double atMs) implements Trigger {}

    /**
     * A message of the stream at an index has come.
     *
     * @param toResponseTopic whether the request names the topic
     * @param early whether a connect sets the request off
     * @param inBursts whether many requests come at one moment
     */
    public record Answering(int request, Think after, boolean toResponseTopic, boolean early, boolean inBursts)
            implements Trigger {}

    public boolean will() {
        return trigger == Moment.BREAK;
    }

    /** Whether its sender gets an answer from the broker. */
    public boolean acknowledged() {
        return qos > 0 && !will();
    }

    /** Whether it stands in the profile's {@code streams}. */
    public boolean written() {
        return trigger != Moment.GROUP_PACE && !will();
    }

    /** Whether its messages count from the very start of a load, as connects do. */
    public boolean countsEarly() {
        return trigger == Moment.CONNECT || (trigger instanceof Answering answering && answering.early);
    }

    public boolean answers(MessageStream request) {
        return trigger instanceof Answering answering && answering.request == request.index;
    }

    /** Whether many of its messages are due at one moment. */
    public boolean bursts() {
        return trigger instanceof Once
                || (trigger instanceof Answering answering && answering.inBursts)
                || (trigger instanceof Repeated repeated && (each || repeated.rhythm == Rhythm.CLOCK));
    }

    /** Whether it leaves retained messages that surely stay. An empty one of any stream clears its topic, and one that expires goes. */
    public boolean leavesCopies(List<MessageStream> all) {
        return message.retained()
                && all.stream()
                        .filter(other ->
                                other.message.retained() && other.topic.common().equals(topic.common()))
                        .allMatch(other -> other.payload.minBytes() > 0 && other.message.expiry() == null);
    }

    /** Whether all its payloads hold a stamp. */
    public boolean stamped() {
        return !will() && message.stamped(payload.minBytes());
    }

    /** Whether the {@link #share} takes the client or topic of a number. It takes evenly spread ones, and at least the first. */
    public boolean takes(int number) {
        return taken(number + 1) > taken(number);
    }

    /** How many the {@link #share} takes of so many. */
    public int taken(int of) {
        return (int) Math.ceil(of * share - ROUNDING);
    }

    /** The messages of one round of a group of so many clients. */
    public double perFiring(int clients) {
        return each ? (double) clients * taken(topics) : taken(clients);
    }

    /** How many topics a group of so many clients sends it to. */
    public int topicsUsed(int clients) {
        return topic.personal() ? taken(clients) : each ? taken(topics) : topics;
    }

    public boolean reaches(Group receiver) {
        return receiver.filters().stream().anyMatch(filter -> topic.surelyMatchedBy(filter) != TopicPattern.NONE)
                || receiver.subscribesTo(topic);
    }
}
