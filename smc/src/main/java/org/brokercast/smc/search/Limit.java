package org.brokercast.smc.search;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The runs of a search, in order. Every figure is read from them, so no answer can contradict a run. */
public record Limit<R>(List<Run<R>> runs) {
    /** One load, and how it went. */
    public record Run<R>(double load, boolean confirming, Probe.Outcome outcome, R seen) {}

    public Limit {
        runs = List.copyOf(runs);
    }

    /** The answer: a load that met the requirement in a run that was made to confirm it, while no run with as much or less missed it. */
    public OptionalDouble confirmed() {
        return metBelowCeiling().filter(Run::confirming).mapToDouble(Run::load).max();
    }

    /** The highest load that met it below the {@link #ceiling}, be it only in a trial; 0 where there is none. */
    public double met() {
        return metBelowCeiling().mapToDouble(Run::load).max().orElse(0);
    }

    private Stream<Run<R>> metBelowCeiling() {
        double ceiling = ceiling();
        return runs.stream().filter(run -> run.outcome.met() && run.load < ceiling);
    }

    /** The lowest load that did not meet it; infinite where all did. */
    public double ceiling() {
        return runs.stream()
                .filter(run -> !run.outcome.met() && run.outcome != Probe.Outcome.ABORTED)
                .mapToDouble(Run::load)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    public Run<R> last() {
        return runs.get(runs.size() - 1);
    }
}
