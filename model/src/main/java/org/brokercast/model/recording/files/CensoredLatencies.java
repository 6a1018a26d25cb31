package org.brokercast.model.recording.files;

import java.util.stream.IntStream;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Feature;

/**
 * Estimates how long a censored publish would have taken, had its subscribers stayed. It takes the rows of a run in the
 * order in which they ended, and gives the same estimates for the same rows.
 *
 * <p>What is unknown is the wait for the last delivery after the acknowledgement. A censored publish gets one of the
 * longer waits of the case's latest publishes, with the weights of the Kaplan-Meier estimator. Counting from the
 * acknowledgement keeps a stall, which holds up the acknowledgement and the deliveries alike, from being added twice.
 */
public final class CensoredLatencies {
    private static final int REMEMBERED = 512;

    /** Its multiples spread evenly between 0 and 1, so the estimates need no random numbers. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final double[] waitsMs = new double[REMEMBERED];
    private final boolean[] censored = new boolean[REMEMBERED];
    private int caseId = -1;
    private long seen;
    private long estimates;

    /** Returns the row, with its estimate if it is censored. */
    public Row estimate(Row row) {
        if (row.place().caseId() != caseId) {
            caseId = row.place().caseId();
            seen = 0;
        }
        Row.Outcome outcome = row.outcome();
        boolean awaitedDeliveries = row.features().get(Feature.SUBSCRIBERS) > 0 && !outcome.refused();
        if (!awaitedDeliveries && !outcome.censored()) {
            return row;
        }
        double waitMs = Math.max(0, outcome.durationMs() - outcome.acknowledgedMs());
        Row estimated = outcome.censored()
                ? row.with(outcome.withEstimateMs(
                        Math.max(outcome.durationMs(), outcome.acknowledgedMs() + longerThan(waitMs))))
                : row;
        int slot = (int) (seen++ % REMEMBERED);
        waitsMs[slot] = waitMs;
        // A publish that timed out has waited at least this long too.
        censored[slot] = outcome.censored() || !outcome.success();
        return estimated;
    }

    /** One of the waits that are at least as long; infinite where the longest that were seen never ended. */
    private double longerThan(double waitMs) {
        double[] ended = sortedFrom(waitMs, false);
        double[] cutShort = sortedFrom(waitMs, true);
        double drawn = (0.5 + GOLDEN_RATIO * (double) estimates++) % 1;
        double stillWaiting = 1;
        int gone = 0;
        for (int i = 0; i < ended.length; i++) {
            while (gone < cutShort.length && cutShort[gone] < ended[i]) {
                gone++;
            }
            stillWaiting *= 1 - 1.0 / (ended.length - i + cutShort.length - gone);
            if (stillWaiting <= drawn) {
                return ended[i];
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    private double[] sortedFrom(double leastMs, boolean cutShort) {
        return IntStream.range(0, (int) Math.min(seen, REMEMBERED))
                .filter(i -> censored[i] == cutShort && waitsMs[i] >= leastMs)
                .mapToDouble(i -> waitsMs[i])
                .sorted()
                .toArray();
    }
}
