package org.brokercast.smc.search;

/**
 * Tries one load, where the same load may go one way in one run and the other way in the next.
 *
 * @param <R> what a run shows
 */
public interface Probe<R> {
    /** The {@link #runsLeft} of a search that has no budget. */
    int UNLIMITED = Integer.MAX_VALUE;

    /** What a run means for the search. */
    enum Outcome {
        /** It met the requirement with so much to spare that the next step may be a long one. */
        AMPLE,
        MET,
        MISSED,
        /** It did not meet the requirement, but the broker may not be to blame. The search stays below it all the same. */
        UNCLEAR,
        /** It says nothing, and no further run would. */
        ABORTED;

        boolean met() {
            return this == AMPLE || this == MET;
        }
    }

    /** A run that is {@code confirming} decides the answer, so it is as thorough as the user asked for. A trial may be brief. */
    R run(double load, boolean confirming);

    Outcome outcome(R seen);

    /** Whether a miss may be a passing hiccup of the machine. */
    default boolean mayBeHiccup(R seen) {
        return false;
    }

    /** For how many more runs there is time. The first is made in any case. */
    default int runsLeft() {
        return UNLIMITED;
    }
}
