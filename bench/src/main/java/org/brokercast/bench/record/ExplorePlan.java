package org.brokercast.bench.record;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Thinness;

/** Finds the broker's knee, and records varied cases on both sides of it.
 *
 * @param longest how long it may take where the budget would give too few operations
 */
record ExplorePlan(@Override Duration budget, Duration longest) implements Plan {
    private static final double SEARCH_SHARE = 0.14;
    private static final int LEAST_CASES = 4;

    /** The share of a case that counts. It leaves room for the search, whose cases are short, in a recording of which 70 % counts. */
    private static final double MEASURED_SHARE = 0.78;

    /** The last case takes all that is left, which is up to so many usual cases. */
    private static final double LAST_CASE_IN_CASES = 1.9;

    private static final double LEAST_CASE_MS = 4000;

    // The operations that count, which a case and all cases should have.
    private static final double CASE_OPERATIONS = 400;
    private static final double WANTED_OPERATIONS = 3.0 * Thinness.LEAST_OPERATIONS;

    private static final Duration USUAL_SEARCH = Duration.ofSeconds(30);

    @Override
    public String name() {
        return "explore";
    }

    @Override
    public int leastCases() {
        return LEAST_CASES;
    }

    @Override
    public void run(Recorder recorder) {
        int knee = KneeSearch.find(
                recorder,
                Collections.max(List.of(
                        Units.ofMs(SEARCH_SHARE * Units.toMs(budget)),
                        Collections.min(List.of(USUAL_SEARCH, budget.dividedBy(3))))));
        extendForFewOperations(recorder, knee);
        Variations variations = new Variations(recorder, knee);
        for (int recorded = 0; recorded < LEAST_CASES || !recorder.budget().expired(); recorded++) {
            double leftMs = Units.toMs(recorder.budget().left());
            double overheadMs = Schedule.overheadMs(variations.nextPace());
            double caseMs = Math.max(
                    Math.max(LEAST_CASE_MS, overheadMs / (1 - MEASURED_SHARE)),
                    overheadMs + CASE_OPERATIONS / variations.nextOperationsPerMs());
            int stillNeeded = LEAST_CASES - recorded;
            if (stillNeeded <= 1 && leftMs < LAST_CASE_IN_CASES * caseMs) {
                variations.recordNext(leftMs);
                break;
            }
            variations.recordNext(Math.min(caseMs, leftMs / Math.max(1, stillNeeded)));
        }
        recorder.warnIfThin();
    }

    private void extendForFewOperations(Recorder recorder, int knee) {
        Duration left = recorder.budget().left();
        Duration needed = Units.ofMs(WANTED_OPERATIONS
                / MEASURED_SHARE
                / (knee * recorder.settings().profile().pace()));
        Duration granted = Collections.min(List.of(needed, left.plus(longest.minus(budget))));
        if (granted.compareTo(left) > 0) {
            recorder.note("So few clients send few operations, so the recording takes "
                    + Units.clock(granted.minus(left)) + " longer.");
            recorder.extendTo(granted);
        }
    }
}
