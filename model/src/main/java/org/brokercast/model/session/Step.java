package org.brokercast.model.session;

/**
 * One operation of a session.
 *
 * @param topic the number of the topic or filter within its group, or {@link #NO_TOPIC}
 * @param thinkMs the pause before the operation, or the period of a fixed rate
 */
public record Step(Operation operation, int topic, int payloadBytes, double thinkMs) {
    public static final int NO_TOPIC = -1;

    /** A connect or disconnect that is sent at once. */
    public static Step immediate(Operation operation) {
        return new Step(operation, NO_TOPIC, 0, 0);
    }
}
