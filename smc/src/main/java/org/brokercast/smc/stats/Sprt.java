package org.brokercast.smc.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Wald's sequential probability ratio test of a claim against each of its rivals, in log space.
 *
 * <p>A sample is the fraction of a window's sessions that succeeded, and is weighed like one coin flip. The likelihood
 * ratio is convex in the fraction, so its expectation is at most the coin flip's, however the sessions of a window
 * depend on each other. With the bounds 1/β and α, Ville's inequality then gives the error rates exactly.
 */
public final class Sprt {
    private final Claim claim;
    private final double[] evidence;
    private long samples;
    private double sum;

    public Sprt(Claim claim) {
        this.claim = claim;
        this.evidence = new double[claim.rivals().size()];
    }

    /** A test that has seen these samples. */
    public static Sprt after(Claim claim, List<Double> samples) {
        Sprt test = new Sprt(claim);
        samples.forEach(test::add);
        return test;
    }

    /**
     * A test's way between its bounds.
     *
     * @param steps each is a number of samples, followed by the evidence against each rival. A long way is thinned out
     */
    public record Path(double lower, double upper, List<Double> rivals, List<List<Double>> steps) {
        private static final int MOST_STEPS = 300;

        public static Path of(Claim claim, List<Double> samples) {
            long length = after(claim, samples).samples;
            Sprt test = new Sprt(claim);
            List<List<Double>> steps = new ArrayList<>();
            for (int i = 0; i <= length; i++) {
                if (i == length || i % (1 + length / MOST_STEPS) == 0) {
                    DoubleStream rounded = Arrays.stream(test.evidence).map(value -> Math.rint(1000 * value) / 1000);
                    steps.add(DoubleStream.concat(DoubleStream.of(i), rounded)
                            .boxed()
                            .toList());
                }
                if (i < length) {
                    test.add(samples.get(i));
                }
            }
            return new Path(claim.lowerBound(), claim.upperBound(), claim.rivals(), steps);
        }
    }

    /** Adds a sample from [0, 1]. Once there is a verdict, further samples are ignored. */
    public void add(double fraction) {
        if (verdict() != Verdict.UNDECIDED) {
            return;
        }
        samples++;
        sum += fraction;
        for (int i = 0; i < evidence.length; i++) {
            if (evidence[i] < claim.upperBound()) {
                evidence[i] += claim.evidence(fraction, claim.rivals().get(i));
            }
        }
    }

    public Verdict verdict() {
        double weakest = Arrays.stream(evidence).min().orElseThrow();
        return weakest <= claim.lowerBound()
                ? Verdict.FAILS
                : weakest >= claim.upperBound() ? Verdict.HOLDS : Verdict.UNDECIDED;
    }

    public long samples() {
        return samples;
    }

    /** The mean of the samples, where there are any. */
    public @Nullable Double mean() {
        return samples == 0 ? null : sum / samples;
    }
}
