package org.brokercast.check;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.brokercast.model.Countdown;

/** The time that a check has. A play that is under way at its end gets a little more, and the clean-up a little more again. */
final class CheckDeadlines {

    private static final Duration LEAST_OVERTIME = Duration.ofMillis(500);
    private static final int OVERTIME_PARTS = 20;

    /** Until it expires, new plays are begun. */
    final Countdown work;

    final Countdown play;
    final Countdown cleanup;

    /** Ends a play whose time is up. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;

        Spent() {
            super("The budget is spent.", null, false, false);
        }
    }

    CheckDeadlines(Duration time) {
        Duration overtime = Collections.max(List.of(LEAST_OVERTIME, time.dividedBy(OVERTIME_PARTS)));
        work = new Countdown(time);
        play = new Countdown(time.plus(overtime));
        cleanup = new Countdown(time.plus(overtime.multipliedBy(2)));
    }

    static CheckDeadlines endless() {
        return new CheckDeadlines(Duration.ofDays(365));
    }
}
