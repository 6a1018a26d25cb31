package org.brokercast.engine.ledger;

import java.util.HashMap;
import java.util.Map;

/** Messages that one lane sent in a row, so close together that no subscription began or ended among them. */
final class Batch {
    static final double LONGEST_MS = 100;

    int first;
    int count;
    int unanswered;
    double firstMs;

    /** When the last of them was sent or answered. A subscriber's wait counts from here. */
    double lastMs;

    boolean counts;

    /** For how long a kept session must store them: not at all at QoS 0, and else until they expire. */
    double keepMs;

    /** Those that were answered, and not accepted. */
    Map<Integer, Acceptance> exceptions = Map.of();

    void begin(int number, double nowMs, boolean counted, double keptMs) {
        first = number;
        count = 0;
        firstMs = nowMs;
        counts = counted;
        keepMs = keptMs;
        exceptions = Map.of();
    }

    void answer(int number, Acceptance answer, double nowMs) {
        unanswered--;
        if (answer == Acceptance.ACCEPTED) {
            lastMs = nowMs;
        } else {
            exceptions = exceptions.isEmpty() ? new HashMap<>() : exceptions;
            exceptions.put(number, answer);
        }
    }
}
