package org.brokercast.smc.search;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoublePredicate;

/**
 * Finds the highest load that meets a requirement. Trials stride up or down until one has met it and one has missed it,
 * and then close in. A further run must confirm the highest that met it, and lowers the answer where it does not.
 */
public final class LimitSearch<R> {
    // Each step in the same direction is longer than the last, up to these factors.
    private static final double LONGEST_STRIDE_UP = 2;
    private static final double LONGEST_STRIDE_DOWN = 4;

    /** After each confirmation that misses, the load falls by the next of these factors. */
    private static final double[] STEPS_DOWN = {0.88, 0.775, 0.68, 0.6, 0.53};

    /** The same where time is no object. A first miss is mostly chance, and a long step would let that decide the answer. */
    private static final double[] FINE_STEPS_DOWN = {0.97, 0.97, 0.97, 0.94, 0.91, 0.86, 0.79, 0.68, 0.54};

    /** Trials end when there is time for only so many runs, since the first confirmation often misses. */
    private static final int KEPT_FOR_CONFIRMING = 2;

    private final Ladder ladder;
    private final Probe<R> probe;
    private final List<Limit.Run<R>> runs = new ArrayList<>();
    private final Set<Double> triedTwice = new HashSet<>();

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
            Limit<R> soFar = trial(load);
            Probe.Outcome outcome = soFar.last().outcome();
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
                    || closed(soFar)
                    || probe.runsLeft() <= (met == 0 ? 0 : KEPT_FOR_CONFIRMING)) {
                return soFar;
            }
            load = next.getAsDouble();
        }
    }

    /** One hiccup must not end the search far below the limit. So the first miss is doubted, and so is the one that would end the trials. */
    private Limit<R> trial(double load) {
        attempt(load, false);
        if (runs.stream().filter(run -> !run.outcome().met()).count() == 1) {
            tryAgain(load);
        }
        Limit<R> soFar = new Limit<>(runs);
        while (soFar.last().outcome() != Probe.Outcome.ABORTED && closed(soFar) && tryAgain(soFar.ceiling())) {
            soFar = new Limit<>(runs);
        }
        return soFar;
    }

    /** Whether no load is worth a try between the highest that met the requirement and the lowest that missed it. */
    private boolean closed(Limit<R> soFar) {
        double met = soFar.met();
        double missed = soFar.ceiling();
        return missed <= ladder.closeEnough() * met || (ladder.whole() && missed == met + 1);
    }

    private Limit<R> confirm(double met) {
        double[] steps = probe.runsLeft() == Probe.UNLIMITED ? FINE_STEPS_DOWN : STEPS_DOWN;
        OptionalDouble next = OptionalDouble.of(met);
        for (int misses = 0; next.isPresent() && probe.runsLeft() > 0; misses++) {
            double load = next.getAsDouble();
            Probe.Outcome outcome = attempt(load, true);
            if (outcome.met() || outcome == Probe.Outcome.ABORTED || misses == steps.length) {
                break;
            }
            // The last run that there is time for goes to a load that has met the requirement before.
            double safe = probe.runsLeft() == 1 ? new Limit<>(runs).met() : 0;
            next = ladder.rung(Math.min(load * steps[misses], safe > 0 ? safe : load), 0, load);
        }
        return new Limit<>(runs);
    }

    /** Where the one trial of this load missed by what may be a hiccup, a second takes its place. Says whether it did. */
    private boolean tryAgain(double load) {
        boolean doubtful = !triedTwice.contains(load)
                && runs.removeIf(run -> run.load() == load
                        && !run.outcome().met()
                        && run.outcome() != Probe.Outcome.ABORTED
                        && probe.mayBeHiccup(run.seen()));
        if (doubtful) {
            triedTwice.add(load);
            attempt(load, false);
        }
        return doubtful;
    }

    private Probe.Outcome attempt(double load, boolean confirming) {
        R seen = probe.run(load, confirming);
        Probe.Outcome outcome = probe.outcome(seen);
        runs.add(new Limit.Run<>(load, confirming, outcome, seen));
        return outcome;
    }
}
