package org.brokercast.smc.stats;

import java.util.Objects;
import org.apache.commons.math3.util.ResizableDoubleArray;
import org.brokercast.model.requirement.Verdict;

/**
 * A sequential test of whether paired measurements have a ratio above a limit. It looks at the data only when their
 * number has grown by half, and the looks share one error rate, so stopping at the first clear one is safe.
 */
public final class RatioTest {
    private static final int FIRST_LOOK = 8;
    private static final double GROWTH = 1.5;

    /** Two processes of one program differ a little for as long as they live, for example by their memory layout. */
    private static final double LASTING_DEVIATION = 0.008;

    private final double limit;
    private final ResizableDoubleArray ratios = new ResizableDoubleArray();
    private int nextLook = FIRST_LOOK;
    private int looks;
    private Verdict verdict = Verdict.UNDECIDED;

    /** It holds where the ratio is surely at most {@code limit}, and fails where it is surely more. */
    public RatioTest(double limit) {
        this.limit = limit;
    }

    /** Once there is a verdict, further ratios are ignored. */
    public void add(double ratio) {
        if (verdict != Verdict.UNDECIDED) {
            return;
        }
        ratios.addElement(ratio);
        if (ratios.getNumElements() == nextLook) {
            look();
        }
    }

    /** Takes a last look, where the data has ended between two. */
    public void finish() {
        if (verdict == Verdict.UNDECIDED && ratios.getNumElements() >= FIRST_LOOK) {
            look();
        }
    }

    private void look() {
        looks++;
        nextLook = (int) (GROWTH * nextLook);
        LogSample.Estimate estimate = estimate();
        if (Objects.requireNonNull(estimate.low()) > limit) {
            verdict = Verdict.FAILS;
        } else if (Objects.requireNonNull(estimate.high()) <= limit) {
            verdict = Verdict.HOLDS;
        }
    }

    public Verdict verdict() {
        return verdict;
    }

    public int samples() {
        return ratios.getNumElements();
    }

    /** Look k misses the truth on one side with a chance of LEVEL / (k (k + 1)), and those add up to LEVEL. It needs one ratio. */
    public LogSample.Estimate estimate() {
        int look = Math.max(1, looks);
        return LogSample.of(ratios.getElements())
                .widened(LASTING_DEVIATION)
                .estimate(1 - 2 * LogSample.LEVEL / (look * (look + 1)));
    }
}
