package org.brokercast.app.console;

import java.util.Comparator;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;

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

    /** By how the work ended or, where it is whole, by its gravest ruling. */
    public static int of(Report report) {
        if (report.ending() != Report.Ending.WHOLE) {
            return report.ending() == Report.Ending.INTERRUPTED ? INTERRUPTED : MACHINE;
        }
        return switch (report.rulings().stream()
                .map(Ruling::status)
                .max(Comparator.naturalOrder())
                .orElse(Ruling.Status.HOLDS)) {
            case SKIPPED, HOLDS -> DONE;
            case UNDECIDED -> UNDECIDED;
            case OBSTRUCTED -> MACHINE;
            case FAILS -> FAILS;
        };
    }
}
