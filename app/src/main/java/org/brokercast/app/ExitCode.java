package org.brokercast.app;

import java.util.Collections;
import java.util.List;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.report.Results;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.smc.stats.Verdict;

/** The exit codes. */
final class ExitCode {
    /** Done, and everything that was required holds. */
    static final int DONE = 0;

    /** A requirement or a tested forecast fails. */
    static final int FAILS = 1;

    static final int BAD_INPUT = 2;
    static final int UNDECIDED = 3;

    /** The broker or the machine got in the way. */
    static final int MACHINE = 4;

    /** Brokercast itself is at fault. */
    static final int BUG = 5;

    static final int INTERRUPTED = 130;

    private ExitCode() {}

    /** A requirement that fails outweighs a cell that failed, and that outweighs what is still open. */
    static int of(Results results) {
        if (results.verdict() == Verdict.FAILS) {
            return FAILS;
        }
        if (results.anyFailed()) {
            return MACHINE;
        }
        return results.verdict() == Verdict.UNDECIDED || !results.missing().isEmpty() ? UNDECIDED : DONE;
    }

    static int of(Reproduction results, List<Cell> wanted) {
        return !results.failed().isEmpty()
                ? MACHINE
                : Collections.disjoint(results.missing(), wanted) ? DONE : UNDECIDED;
    }

    static int of(Verdict verdict) {
        return switch (verdict) {
            case HOLDS -> DONE;
            case FAILS -> FAILS;
            case UNDECIDED -> UNDECIDED;
        };
    }
}
