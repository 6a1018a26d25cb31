package org.brokercast.engine.tally;

import org.jspecify.annotations.Nullable;

/**
 * A spike or a drop. Its start and end are since the load began, and the other times since its end.
 *
 * @param recoveredSeconds absent where the load ended first
 */
public record Recovery(
        String event,
        double atSeconds,
        double endSeconds,
        @Nullable Double reconnectedSeconds,
        @Nullable Double recoveredSeconds) {}
