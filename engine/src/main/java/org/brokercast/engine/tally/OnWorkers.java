package org.brokercast.engine.tally;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the workers of a load fared.
 *
 * @param lost a sentence on each that did not finish
 * @param bottlenecks the same for each that could not keep the pace
 * @param clockBoundMs by how much a delivery's latency may be off; absent where each was timed on one clock
 * @param clockOffsetMs how far the clock of any of them was from the leader's at most. That is made up for
 */
public record OnWorkers(
        int count,
        List<String> lost,
        List<String> bottlenecks,
        @Nullable Double clockBoundMs,
        double clockOffsetMs) {}
