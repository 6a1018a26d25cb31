package org.brokercast.bench.verify;

import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a sequential test on a live broker.
 *
 * @param windows how many samples it took
 * @param measured their mean. A sequential test stops when it can, so this is a rough estimate
 * @param reason why there is no verdict, or empty
 */
public record Verification(
        Verdict verdict,
        int clients,
        double withinMs,
        Claim claim,
        long windows,
        long sessions,
        @Nullable Double measured,
        double seconds,
        String reason) {}
