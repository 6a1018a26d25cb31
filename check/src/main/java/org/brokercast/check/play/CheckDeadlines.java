package org.brokercast.check.play;

import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import org.brokercast.model.Countdown;

/**
 * The time that a check has. A play that is under way at its end gets a little more, and the clean-up a little more again.
 *
 * @param work until it expires, new plays are begun
 */
record CheckDeadlines(Countdown work, Countdown play, Countdown cleanup) {
    private static final Duration LEAST_OVERTIME = Duration.ofMillis(500);
    private static final int OVERTIME_PARTS = 20;

    /** Ends a play whose time is up. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;

        Spent() {
            super("The budget is spent.", null, false, false);
        }
    }

    static CheckDeadlines of(Duration time) {
        Duration overtime = ObjectUtils.max(LEAST_OVERTIME, time.dividedBy(OVERTIME_PARTS));
        Duration play = time.plus(overtime);
        return new CheckDeadlines(new Countdown(time), new Countdown(play), new Countdown(play.plus(overtime)));
    }
}
