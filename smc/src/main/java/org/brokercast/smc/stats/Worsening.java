package org.brokercast.smc.stats;

import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.requirement.Verdict;

/**
 * How a figure changed from one set of repeats to another, and whether that is a regression. Both a pass and a
 * regression need evidence.
 *
 * @param moreIsBetter whether a fall is the change for the worse
 */
public record Worsening(Side before, Side after, boolean moreIsBetter) {
    /** Fewer repeats than this say too little about their scatter for a pass. */
    public static final int LEAST_REPEATS = 3;

    /**
     * The repeats of one side.
     *
     * @param mayBeBetter whether some repeat gave only a bound, and its true value may be any better one
     */
    public record Side(LogSample sample, boolean mayBeBetter) {}

    /**
     * The decision on one figure.
     *
     * @param verdict {@code fails} for a regression, and {@code holds} where one is excluded
     * @param p of its being worse at all, by Welch's test, after Holm's correction
     */
    public record Decision(Verdict verdict, double p) {}

    /** The factor by which the figure is worse afterwards. */
    public LogSample factor() {
        return moreIsBetter ? before.sample.over(after.sample) : after.sample.over(before.sample);
    }

    /**
     * Judges figures together. One regresses if it is significantly worse, and by more than the share {@code tolerance}.
     * It passes if its whole interval lies within the tolerance. Passes need no correction, since all must pass.
     */
    public static List<Decision> judge(List<Worsening> figures, double tolerance) {
        double[] p = LogSample.holm(figures.stream()
                .mapToDouble(
                        figure -> figure.after.mayBeBetter ? 1 : figure.factor().pAbove())
                .toArray());
        return IntStream.range(0, p.length)
                .mapToObj(i -> new Decision(figures.get(i).verdict(p[i], tolerance), p[i]))
                .toList();
    }

    private Verdict verdict(double p, double tolerance) {
        LogSample.Estimate factor = factor().estimate();
        if (p < LogSample.LEVEL && loss(factor.value()) > tolerance) {
            return Verdict.FAILS;
        }
        Double worst = factor.high();
        return !before.mayBeBetter && worst != null && loss(worst) <= tolerance ? Verdict.HOLDS : Verdict.UNDECIDED;
    }

    private double loss(double factor) {
        return moreIsBetter ? 1 - 1 / factor : factor - 1;
    }
}
