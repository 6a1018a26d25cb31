package org.brokercast.model.session;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/** The inputs of the EFSM. */
public enum Operation {
    CONNECT,
    SUBSCRIBE,
    PUBLISH,
    UNSUBSCRIBE,
    DISCONNECT;

    /** All operations, in order. */
    public static final List<Operation> ALL = List.of(values());

    private final String label = name().toLowerCase(Locale.ROOT);

    public boolean hasTopic() {
        return this != CONNECT && this != DISCONNECT;
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
