package org.brokercast.model.learning;

/** Predicts the mean cost of the last operation of a trail: its latency in ms, unless it learned another column. Thread-safe. */
@FunctionalInterface
public interface Predictor {
    double predict(Trail trail);

    /** How many of a client's last operations it looks at. */
    default int steps() {
        return 1;
    }
}
