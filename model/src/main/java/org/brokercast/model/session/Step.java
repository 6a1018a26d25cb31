package org.brokercast.model.session;

/**
 * One operation of a session.
 *
 * @param topic the topic's number, or {@link #NO_TOPIC}
 * @param thinkMs the pause before the operation
 */
public record Step(Operation operation, int topic, int payloadBytes, double thinkMs) {
    public static final int NO_TOPIC = -1;

    /** A connect or disconnect that is sent at once. */
    public static Step immediate(Operation operation) {
        return new Step(operation, NO_TOPIC, 0, 0);
    }
}
