package org.brokercast.check.play;

import java.time.Duration;
import java.util.Set;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Units;

/**
 * How long a play waits.
 *
 * @param deadline for what must come
 * @param brief in its place, for the {@code hasty} rules, whose breach is then only a hint
 * @param grace for what may come, and for what must not
 * @param careful whether the grace follows every step, so that the broker has finished one before the next
 */
public record Timeouts(Duration deadline, Duration brief, Set<Rule> hasty, Duration grace, boolean careful) {
    Duration with(Rule rule) {
        return hasty.contains(rule) ? brief : deadline;
    }

    static String inSeconds(Duration time) {
        return Units.plain(Units.toMs(time) / 1000) + " s";
    }
}
