package org.brokercast.model.requirement;

import java.util.Locale;
import java.util.stream.Stream;
import org.brokercast.model.session.Operation;
import org.jspecify.annotations.Nullable;

/**
 * What a percentile is about. A time counts from when its operation was due. Whatever failed, was never sent or never
 * came is slower than any limit. Among clients that wait for each answer, so is a failed operation of another kind,
 * because it keeps its client from sending those that are asked about.
 */
public enum Timed {
    /** A publish until its subscribers have it, or until the broker has answered where there is none. A rule that names nothing means this. */
    MESSAGE(Operation.PUBLISH, null),
    DELIVERY(Operation.PUBLISH, LoadLatency.DELIVERY),
    ACKNOWLEDGEMENT(Operation.PUBLISH, LoadLatency.ACKNOWLEDGEMENT),
    CONNECT(Operation.CONNECT, LoadLatency.CONNECT),
    SUBSCRIBE(Operation.SUBSCRIBE, LoadLatency.SUBSCRIBE),
    UNSUBSCRIBE(Operation.UNSUBSCRIBE, LoadLatency.UNSUBSCRIBE),
    DISCONNECT(Operation.DISCONNECT, LoadLatency.DISCONNECT),
    /** The slowest operation of a session. */
    SESSION(null, null),
    ROUND_TRIP(Operation.PUBLISH, LoadLatency.ROUND_TRIP),
    WILL(Operation.PUBLISH, LoadLatency.WILL);

    final @Nullable Operation operation;
    final @Nullable LoadLatency kind;

    Timed(@Nullable Operation operation, @Nullable LoadLatency kind) {
        this.operation = operation;
        this.kind = kind;
    }

    static Timed of(@Nullable Operation operation) {
        return Stream.of(values())
                .filter(each -> each.operation == operation)
                .findFirst()
                .orElseThrow();
    }

    /** From the word before the dot of a rule, if it has one. */
    static Timed named(@Nullable String word) {
        return word == null || word.equals("publish")
                ? MESSAGE
                : word.equals("ack")
                        ? ACKNOWLEDGEMENT
                        : word.startsWith("round") ? ROUND_TRIP : valueOf(word.toUpperCase(Locale.ROOT));
    }

    String prefix() {
        return this == MESSAGE ? "" : (this == SESSION ? "session" : kind) + ".";
    }
}
