package org.brokercast.bench.record;

import java.time.Duration;
import org.brokercast.model.Units;
import org.brokercast.model.session.Schedule;

/** Finds the broker's knee, and records varied cases on both sides of it. */
record ExplorePlan(@Override Duration budget) implements Plan {
    private static final double SEARCH_SHARE = 0.35;
    private static final int LEAST_CASES = 4;
    private static final double LEAST_CASE_MS = 4000;

    @Override
    public String name() {
        return "explore";
    }

    @Override
    public void run(Recorder recorder) {
        int knee = KneeSearch.find(recorder, Units.ofMs(SEARCH_SHARE * Units.toMs(budget)));
        Variations variations = new Variations(recorder, knee);
        // Many short cases see more of the machine's drift than a few long ones, but each has its overhead.
        double caseMs = Math.max(
                LEAST_CASE_MS, 2.2 * Schedule.overheadMs(recorder.settings().profile()));
        int cases = (int) Math.max(LEAST_CASES, Units.toMs(recorder.budget().left()) / caseMs);
        for (int left = cases; left > 0; left--) {
            variations.recordNext(Units.toMs(recorder.budget().left()) / left);
        }
    }
}
