package org.brokercast.smc.stats;

import static org.brokercast.model.InputException.require;

import java.util.List;
import java.util.stream.DoubleStream;
import org.brokercast.model.Defaults;
import org.brokercast.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * A statement about a probability, with the rival values that a sequential test sets against it.
 *
 * @param probability the value under which the claim holds
 * @param alpha at most how often a true claim fails
 * @param beta at most how often the claim holds although the truth is at a rival, or beyond it
 */
public record Claim(double probability, List<Double> rivals, double alpha, double beta) {

    private static final double LEAST_MARGIN = 1e-5;
    private static final double MOST_MARGIN = 0.5;

    /** No rival is taken as impossible or certain, or one window would settle the test. */
    private static final double NEAR_EDGE = 1e-3;

    public Claim {
        rivals = List.copyOf(rivals);
        require(alpha > 0 && alpha < 0.5 && beta > 0 && beta < 0.5, "alpha and beta must lie above 0 and below 0.5.");
    }

    /** Refuses a requirement that no test or forecast can decide. */
    public static double checkRequired(double probability) {
        require(
                probability > 0 && probability < 1,
                "probability must lie above 0 and below 1, such as 0.95 or 95%. A probability of 1 cannot be shown by sampling.");
        return probability;
    }

    /** At least {@code required}: tests required + margin against required, so that holding is the safe side. */
    public static Claim requirement(double required, @Nullable Double margin, double alpha, double beta) {
        checkRequired(required);
        double above = margin == null ? Math.min(Defaults.REQUIREMENT_MARGIN, (1 - required) / 2) : margin;
        require(
                above >= LEAST_MARGIN && required + above < 1,
                "margin must be at least 0.00001, and probability plus margin below 1.");
        return new Claim(required + above, List.of(required), alpha, beta);
    }

    /** About {@code forecast}: tests it against forecast ± margin, on each side that lies within [0, 1]. */
    public static Claim forecast(double forecast, double margin, double alpha, double beta) {
        require(
                margin >= 0.02 && margin <= MOST_MARGIN,
                "A forecast's " + Setting.MARGIN + " must lie between 0.02 and " + MOST_MARGIN + ".");
        List<Double> rivals = DoubleStream.of(forecast - margin, forecast + margin)
                .filter(rival -> rival >= 0 && rival <= 1)
                .mapToObj(rival -> Math.max(NEAR_EDGE, Math.min(1 - NEAR_EDGE, rival)))
                .toList();
        // A forecast of 0 or 1 is an estimate too, and one stray session must not refute it.
        return new Claim(Math.max(margin / 10, Math.min(1 - margin / 10, forecast)), rivals, alpha, beta);
    }

    /** Whether a share that was observed lies on the claim's side of every rival. */
    public boolean admits(double share) {
        return rivals.stream().allMatch(rival -> rival < probability ? share > rival : share < rival);
    }

    /** How much a sample favours the claim over a rival, as a log-likelihood ratio. */
    double evidence(double fraction, double rival) {
        return fraction * Math.log(probability / rival) + (1 - fraction) * Math.log((1 - probability) / (1 - rival));
    }

    /** The evidence at which a rival is out. */
    double upperBound() {
        return -Math.log(beta);
    }

    /** The evidence at which the claim is out. Each rival gets an equal part of alpha. */
    double lowerBound() {
        return Math.log(alpha / rivals.size());
    }

    /** The fewest samples after which the claim can hold. */
    public long leastSamples() {
        return rivals.stream()
                .mapToLong(rival -> (long) Math.ceil(upperBound() / Math.max(evidence(0, rival), evidence(1, rival))))
                .max()
                .orElseThrow();
    }

    /** How many samples it takes on average for a true claim to hold. */
    public long usualSamples() {
        return rivals.stream()
                .mapToLong(rival -> (long) Math.ceil(upperBound() / evidence(probability, rival)))
                .max()
                .orElseThrow();
    }
}
