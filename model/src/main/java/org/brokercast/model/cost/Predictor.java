package org.brokercast.model.cost;

import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** Predicts an operation's mean latency from what is known at its start. Thread-safe. */
@FunctionalInterface
public interface Predictor {
    double predictMs(Operation operation, Features features);
}
