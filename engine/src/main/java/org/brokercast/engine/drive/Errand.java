package org.brokercast.engine.drive;

import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** A message that is due outside its stream's schedule, or one for each of the stream's topics. */
final class Errand {
    /** The place of the stream among its client's. */
    final int slot;

    final MessageStream stream;
    final int round;
    final boolean counts;
    final @Nullable Request request;
    double plannedMs;

    /** Whether it waits because the load itself has taken its client away. */
    boolean excused;

    /** The topic of its next message. */
    int topic;

    Errand(int slot, MessageStream stream, int round, boolean counts, double plannedMs, @Nullable Request request) {
        this.slot = slot;
        this.stream = stream;
        this.round = round;
        this.counts = counts;
        this.plannedMs = plannedMs;
        this.request = request;
    }

    /** Moves on to its next topic, and says whether it has one. */
    boolean advance() {
        do {
            topic++;
        } while (stream.each() && topic < stream.topics() && !stream.takes(topic));
        return stream.each() && topic < stream.topics();
    }

    /** How many messages it has left. */
    int left() {
        return stream.each() ? stream.taken(stream.topics()) - stream.taken(topic) : 1;
    }
}
