package org.brokercast.check.generate;

import static org.brokercast.check.generate.Script.SHORT_SECONDS;
import static org.brokercast.check.scenario.ScenarioFeature.KEPT_SESSIONS;
import static org.brokercast.check.scenario.ScenarioFeature.QOS_1;
import static org.brokercast.check.scenario.ScenarioFeature.RETAINED;

import java.util.List;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** The exercises that wait: for an expiry, for a will's delay, or for the keep-alive (section 3.1.2.10), whose end {@code PlayClients} judges. */
final class TimedExercises {
    static final List<Exercise> ALL = List.of(
            Exercise.of(Rule.SESSION_EXPIRY, Seen.EXPIRED_SESSION, Option.SESSION_EXPIRY, KEPT_SESSIONS)
                    .by(steps -> steps.either(
                                    own -> expiring(own).subscribe(1).leave(),
                                    changed -> changed.listen(1)
                                            .act("A", Deed.DISCONNECT)
                                            .with(Option.NEW_EXPIRY, steps.oneOf(0, SHORT_SECONDS)))
                            .publish(1)
                            .pass(SHORT_SECONDS)
                            .resume()
                            .publish(1)),
            Exercise.of(
                            Rule.SESSION_EXPIRY,
                            Seen.SESSION_RESUMED_BEFORE_ITS_EXPIRY,
                            Option.SESSION_EXPIRY,
                            KEPT_SESSIONS)
                    .by(TimedExercises::lasting),
            Exercise.of(Rule.MESSAGE_EXPIRY, Seen.QUEUED_MESSAGE_EXPIRED, Option.MESSAGE_EXPIRY, KEPT_SESSIONS, QOS_1)
                    .by(steps -> steps.listen(steps.qos())
                            .act("A", Deed.DISCONNECT)
                            .maybe(more -> more.publish(1))
                            .publish(steps.qos())
                            .with(Option.MESSAGE_EXPIRY, SHORT_SECONDS)
                            .publish(steps.qos())
                            .pass(SHORT_SECONDS)
                            .resume()),
            Exercise.of(Rule.MESSAGE_EXPIRY, Seen.RETAINED_MESSAGE_EXPIRED, Option.MESSAGE_EXPIRY, RETAINED)
                    .by(steps -> steps.resume()
                            .publish(steps.qos(), true, 1)
                            .with(Option.MESSAGE_EXPIRY, SHORT_SECONDS)
                            .maybe(more -> more.publish(1, true, 1).below("/a"))
                            .pass(SHORT_SECONDS)
                            .either(more -> more.subscribe(1), more -> more.subscribe("/#", 1))),
            Exercise.of(Rule.FORWARDED_EXPIRY, Seen.LOWERED_EXPIRY, Option.MESSAGE_EXPIRY, KEPT_SESSIONS, QOS_1)
                    .by(steps -> steps.listen(1)
                            .leave()
                            .publish(steps.qos(), true, 1)
                            .with(Option.MESSAGE_EXPIRY, Option.MESSAGE_EXPIRY.most)
                            .pass(SHORT_SECONDS)
                            .listen(1)),
            Exercise.of(Rule.WILL_DELAY, Seen.DELAYED_WILL, Option.WILL_DELAY, KEPT_SESSIONS)
                    .by(steps -> breaking(delaying(steps, true, SHORT_SECONDS).maybe(more -> more.pass(SHORT_SECONDS)))
                            .pass(SHORT_SECONDS)),
            Exercise.of(Rule.WILL_DELAY, Seen.DELAYED_WILL_RETAINED, Option.WILL_DELAY, KEPT_SESSIONS, RETAINED)
                    .by(steps -> breaking(steps.resume().testator(true, true).with(Option.WILL_DELAY, SHORT_SECONDS))
                            .maybe(more -> more.subscribe(1))
                            .pass(SHORT_SECONDS)
                            .subscribe(1)),
            Exercise.of(Rule.WILL_CANCEL, Seen.CANCELLED_WILL, Option.WILL_DELAY, KEPT_SESSIONS)
                    .by(steps -> delaying(steps, true, SHORT_SECONDS)
                            .subscribe("/c", 1)
                            .by("C")
                            .maybe(TimedExercises::breaking)
                            .connect("C", true, null)
                            .maybe(more -> more.act("C", Deed.DISCONNECT))
                            .pass(2 * SHORT_SECONDS)),
            Exercise.of(Rule.WILL_SESSION_END, Seen.DELAYED_WILL_SENT_AT_ONCE, Option.WILL_DELAY)
                    .by(steps -> breaking(delaying(steps, false, Option.WILL_DELAY.most))),
            Exercise.of(
                            Rule.WILL_SESSION_END,
                            Seen.WILL_AT_SESSION_EXPIRY,
                            Option.WILL_DELAY,
                            Option.SESSION_EXPIRY,
                            KEPT_SESSIONS)
                    .by(steps -> breaking(delaying(steps, true, Option.WILL_DELAY.most)
                                    .with(Option.SESSION_EXPIRY, SHORT_SECONDS))
                            .pass(SHORT_SECONDS)),
            Exercise.of(Rule.KEEP_ALIVE, Seen.SILENT_CONNECTION_CLOSED, Option.KEEP_ALIVE)
                    .by(TimedExercises::silent),
            Exercise.of(Rule.KEEP_ALIVE, Seen.CONNECTION_KEPT_ALIVE, Option.KEEP_ALIVE)
                    .by(steps -> steps.resume()
                            .with(Option.KEEP_ALIVE, 2)
                            .subscribe(1)
                            .pass(6)
                            .publish(1)));

    private TimedExercises() {}

    private static Script expiring(Script steps) {
        return steps.resume().with(Option.SESSION_EXPIRY, SHORT_SECONDS);
    }

    /** The expiry does not run while the client is connected, starts anew each time it leaves, and can be raised on leaving. */
    private static Script lasting(Script steps) {
        expiring(steps)
                .subscribe(1)
                .either(
                        raised -> raised.act("A", Deed.DISCONNECT)
                                .with(Option.NEW_EXPIRY, Option.NEW_EXPIRY.most)
                                .pass(2 * SHORT_SECONDS),
                        stays -> stays.maybe(more -> expiring(more.leave()))
                                .pass(2 * SHORT_SECONDS)
                                .leave()
                                .pass(1));
        return steps.publish(1).resume();
    }

    /** C leaves a delayed will, for which A listens. */
    private static Script delaying(Script steps, boolean keep, int seconds) {
        return steps.listen(steps.qos()).testator(keep, false).with(Option.WILL_DELAY, seconds);
    }

    private static Script breaking(Script steps) {
        return steps.either(
                more -> more.act("C", Deed.DROP),
                more -> more.act("C", Deed.DISCONNECT).with(Option.KEEP_WILL));
    }

    /** Only a long keep-alive tells a wrong factor from lateness, and shows whether a message to the client puts the end off. */
    private static Script silent(Script steps) {
        int seconds = steps.oneOf(2, 4, 4, Option.KEEP_ALIVE.most);
        steps.listen(1)
                .testator(false, false)
                .with(Option.KEEP_ALIVE, seconds)
                .subscribe("/c", 0)
                .by("C")
                .act("C", Deed.FALL_SILENT);
        if (seconds == Option.KEEP_ALIVE.most) {
            steps.pass(seconds * 3 / 5).publish(0).below("/c");
        }
        return steps.pass(seconds == Option.KEEP_ALIVE.most ? seconds : seconds * 3 / 2);
    }
}
