package org.brokercast.smc.search;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoublePredicate;

/**
 * Finds the highest load that meets a requirement. Trials stride up or down until one has met it and one has missed it,
 * and then close in. A further run must confirm the highest that met it, and lowers the answer where it does not.
 */
public final class LimitSearch<R> {
    // Each step in the same direction is longer than the last, up to these factors.
    private static final double LONGEST_STRIDE_UP = 2;
    private static final double LONGEST_STRIDE_DOWN = 4;

    private static final double STEP_DOWN = 0.88;
    private static final int MOST_CONFIRMATIONS = 6;

    /** Trials end when there is time for only so many runs, since the first confirmation often misses. */
    private static final int KEPT_FOR_CONFIRMING = 2;

    private final Ladder ladder;
    private final Probe<R> probe;
    private final List<Limit.Run<R>> runs = new ArrayList<>();

    private LimitSearch(Ladder ladder, Probe<R> probe) {
        this.ladder = ladder;
        this.probe = probe;
    }

    /** For a test that always gives the same for one load, so that a trial is its own confirmation. It returns 0 where no load meets it. */
    public static double exact(Ladder ladder, DoublePredicate meets) {
        return rough(ladder, new Probe<Boolean>() {
                    @Override
                    public Boolean run(double load, boolean confirming) {
                        return meets.test(load);
                    }

                    @Override
                    public Outcome outcome(Boolean met) {
                        return met ? Outcome.MET : Outcome.MISSED;
                    }
                })
                .met();
    }

    /** Trials alone, which confirm nothing. They tell another search where to begin. */
    public static <R> Limit<R> rough(Ladder ladder, Probe<R> probe) {
        return new LimitSearch<>(ladder, probe).closeIn();
    }

    /** For runs on a broker. The highest trial that met the requirement may have been lucky, so a run of its own decides. */
    public static <R> Limit<R> noisy(Ladder ladder, Probe<R> probe) {
        LimitSearch<R> search = new LimitSearch<>(ladder, probe);
        Limit<R> tried = search.closeIn();
        return tried.met() == 0 || tried.last().outcome() == Probe.Outcome.ABORTED
                ? tried
                : search.confirm(tried.met());
    }

    private Limit<R> closeIn() {
        double stride = ladder.stride();
        for (double load = ladder.first(); ; ) {
            Probe.Outcome outcome = attempt(load, false);
            Limit<R> soFar = new Limit<>(runs);
            double met = soFar.met();
            double missed = soFar.ceiling();
            double wanted;
            if (Double.isInfinite(missed)) {
                wanted = met * (outcome == Probe.Outcome.AMPLE ? stride * stride : stride);
                stride = Math.max(stride, Math.min(LONGEST_STRIDE_UP, stride * stride));
            } else if (met == 0) {
                wanted = missed / stride;
                stride = Math.max(stride, Math.min(LONGEST_STRIDE_DOWN, stride * stride));
            } else {
                wanted = missed > 2 * met ? Math.sqrt(met * missed) : (met + missed) / 2;
            }
            OptionalDouble next = ladder.rung(wanted, met, missed);
            if (outcome == Probe.Outcome.ABORTED
                    || next.isEmpty()
                    || missed <= ladder.closeEnough() * met
                    || probe.runsLeft() <= (met == 0 ? 0 : KEPT_FOR_CONFIRMING)) {
                return soFar;
            }
            load = next.getAsDouble();
        }
    }

    private Limit<R> confirm(double met) {
        OptionalDouble next = OptionalDouble.of(met);
        for (int tries = 1; next.isPresent() && tries <= MOST_CONFIRMATIONS && probe.runsLeft() > 0; tries++) {
            double load = next.getAsDouble();
            Probe.Outcome outcome = attempt(load, true);
            if (outcome.met() || outcome == Probe.Outcome.ABORTED) {
                break;
            }
            // The last run that there is time for goes to a load that has met the requirement before.
            double safe = probe.runsLeft() == 1 ? new Limit<>(runs).met() : 0;
            next = ladder.rung(Math.min(load * Math.pow(STEP_DOWN, tries), safe > 0 ? safe : load), 0, load);
        }
        return new Limit<>(runs);
    }

    private Probe.Outcome attempt(double load, boolean confirming) {
        R seen = probe.run(load, confirming);
        Probe.Outcome outcome = probe.outcome(seen);
        // One hiccup must not end the search far below the limit. So until a miss stands, a second trial takes the
        // place of such a one.
        if (!confirming
                && !outcome.met()
                && outcome != Probe.Outcome.ABORTED
                && probe.mayBeHiccup(seen)
                && runs.stream().allMatch(run -> run.outcome().met())) {
            seen = probe.run(load, false);
            outcome = probe.outcome(seen);
        }
        runs.add(new Limit.Run<>(load, confirming, outcome, seen));
        return outcome;
    }
}
