package org.brokercast.engine.tally;

import java.util.function.LongPredicate;
import org.brokercast.model.requirement.Verdict;

/**
 * How often something happened, where that is not known exactly.
 *
 * @param least so often it surely did, and by no doing of ours
 * @param most so often it may have
 */
public record Bounds(long least, long most) {
    public static Bounds of(Tally tally, Tally.Count count) {
        return new Bounds(tally.proven(count), tally.get(count));
    }

    public Bounds plus(Bounds other) {
        return new Bounds(least + other.least, most + other.most);
    }

    /** A pass needs evidence, and so does blame. */
    public Verdict verdict(LongPredicate allowed) {
        return allowed.test(most) ? Verdict.HOLDS : allowed.test(least) ? Verdict.UNDECIDED : Verdict.FAILS;
    }
}
