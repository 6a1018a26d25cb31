package org.brokercast.model.recording;

import java.util.List;
import java.util.Objects;

/**
 * What the clients of a case sent and received while it measured.
 *
 * @param operationsPerSecond of all phases, since the broker works for all of them
 * @param rates one for each group with a fixed rate
 */
public record Traffic(double operationsPerSecond, List<Achieved> rates, Messages messages) {
    public Traffic {
        rates = List.copyOf(rates);
        Objects.requireNonNull(messages);
    }

    /** The operations per second of a whole group: those that were due, and those that were sent. */
    public record Achieved(String group, double askedPerSecond, double sentPerSecond) {}
}
