package org.brokercast.model.learning;

import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.jspecify.annotations.Nullable;

/** An operation with its features, and those that its client ran before it. */
public record Trail(
        Operation operation, Features features, @Nullable Trail before) {
    public static Trail of(Operation operation, Features features) {
        return new Trail(operation, features, null);
    }

    /** The same, cut to its last operations. */
    public Trail last(int steps) {
        return new Trail(operation, features, before == null || steps <= 1 ? null : before.last(steps - 1));
    }
}
