package org.brokercast.app.console;

import java.util.Collections;
import java.util.List;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.model.requirement.Verdict;

/** Scripts rely on these exit codes, so none may change its meaning. */
public final class ExitCode {
    /** Done, and everything that was required holds. */
    public static final int DONE = 0;

    /** A requirement or a tested forecast fails. */
    public static final int FAILS = 1;

    public static final int BAD_INPUT = 2;
    public static final int UNDECIDED = 3;

    /** The broker or the machine got in the way. */
    public static final int MACHINE = 4;

    /** Brokercast itself is at fault. */
    public static final int BUG = 5;

    public static final int INTERRUPTED = 130;

    private ExitCode() {}

    /** A requirement that fails outweighs a cell that failed, and that outweighs what is still open. */
    public static int of(Results results) {
        if (results.verdict() == Verdict.FAILS) {
            return FAILS;
        }
        if (results.anyFailed()) {
            return MACHINE;
        }
        return results.verdict() == Verdict.UNDECIDED || !results.missing().isEmpty() ? UNDECIDED : DONE;
    }

    public static int of(Reproduction results, List<Cell> wanted) {
        return !results.failed().isEmpty()
                ? MACHINE
                : Collections.disjoint(results.missing(), wanted) ? DONE : UNDECIDED;
    }

    public static int of(Verdict verdict) {
        return switch (verdict) {
            case HOLDS -> DONE;
            case FAILS -> FAILS;
            case UNDECIDED -> UNDECIDED;
        };
    }
}
