package org.brokercast.app.compare;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;

/** Brings the figures of two results, which may have run at different reference speeds, to the earlier one's. */
record SpeedCorrection(Cap cap, List<CellResult> before, List<CellResult> after) {
    /** Latencies under governed caps whose references differ by more than this factor are of different brokers. */
    private static final double MOST_APART = 1.03;

    private Stream<SpeedControl> speeds() {
        return Stream.concat(before.stream(), after.stream())
                .map(result -> Objects.requireNonNull(result.findings()).setup().sameSpeed());
    }

    private DoubleSummaryStatistics references() {
        return speeds().map(SpeedControl::referenceMicros)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
    }

    private boolean allMeasured() {
        return references().getCount() == before.size() + after.size();
    }

    private boolean governed() {
        return cap.limits() && speeds().noneMatch(SpeedControl::fixedQuota);
    }

    private double commonMicros() {
        return speeds().map(SpeedControl::referenceMicros)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    /** CPU time and capacity scale with the speed. A latency under a cap does not, so it cannot be corrected. */
    boolean comparable(Figure figure) {
        return !figure.unit().equals("ms")
                || !governed()
                || references().getMax() <= MOST_APART * references().getMin();
    }

    String obstacle(String broker) {
        return "The latencies of " + broker + " " + cap.phrase()
                + " were measured at different reference speeds, so the cap did not mean the same. Run again with --reference "
                + Units.plain(commonMicros()) + ", or compare only --figures 'capacity,CPU per operation'.";
    }

    /** What a cell's figure is multiplied by. Where one side has no canary, both are compared as they were measured. */
    double factor(Figure figure, Findings cell) {
        if (!allMeasured()) {
            return figure.equals(Figure.CPU) ? cell.rankedSlowness() : 1;
        }
        double slower = Objects.requireNonNull(cell.setup().sameSpeed().referenceMicros()) / commonMicros();
        if (figure.equals(Figure.CPU)) {
            return 1 / slower;
        }
        return figure.moreIsBetter() && governed() ? slower : 1;
    }
}
