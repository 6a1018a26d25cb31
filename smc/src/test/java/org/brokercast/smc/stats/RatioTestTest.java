package org.brokercast.smc.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;

class RatioTestTest {
    private static final int TRIALS = 400;

    @Test
    void aRatioAtTheLimitRarelyGetsEitherVerdict() {
        assertThat(share(1.05, Verdict.FAILS)).isLessThan(0.05);
        assertThat(share(1.05, Verdict.HOLDS)).isLessThan(0.05);
    }

    @Test
    void aRatioClearlyOnOneSideIsDecided() {
        assertThat(share(1, Verdict.HOLDS)).isGreaterThan(0.85);
        assertThat(share(1.15, Verdict.FAILS)).isGreaterThan(0.95);
    }

    @Test
    void aFewEqualRatiosAreNoEvidence() {
        RatioTest test = new RatioTest(1.05);
        DoubleStream.of(1, 1, 1).forEach(test::add);
        test.finish();

        assertThat(test.verdict()).isEqualTo(Verdict.UNDECIDED);
    }

    private static double share(double truth, Verdict verdict) {
        SplittableRandom random = new SplittableRandom(1);
        int count = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            RatioTest test = new RatioTest(1.05);
            DoubleStream.generate(() -> truth * Math.exp(0.06 * random.nextGaussian()))
                    .limit(70)
                    .forEach(test::add);
            test.finish();
            count += test.verdict() == verdict ? 1 : 0;
        }
        return (double) count / TRIALS;
    }
}
