package org.brokercast.smc.stats;

import java.util.Arrays;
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
