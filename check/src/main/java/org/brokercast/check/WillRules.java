package org.brokercast.check;

import static org.brokercast.check.Script.SHORT_SECONDS;

import org.brokercast.check.ScenarioStep.Deed;

/** The exercises of a will's delay (section 3.1.3.2.2). {@link Wills} says when a will is due. */
final class WillRules implements Judge {
    static final Exercise DELAYED = new Exercise(
            Seen.DELAYED_WILL,
            steps -> breaking(listening(steps)
                            .testator(true, false)
                            .with(Option.WILL_DELAY, SHORT_SECONDS)
                            .maybe(more -> more.pass(SHORT_SECONDS)))
                    .pass(SHORT_SECONDS),
            Option.WILL_DELAY,
            ScenarioFeature.KEPT_SESSIONS);

    static final Exercise RETAINED = new Exercise(
            Seen.DELAYED_WILL_RETAINED,
            steps -> breaking(steps.resume().testator(true, true).with(Option.WILL_DELAY, SHORT_SECONDS))
                    .maybe(more -> more.subscribe(1))
                    .pass(SHORT_SECONDS)
                    .subscribe(1),
            Option.WILL_DELAY,
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.RETAINED);

    static final Exercise CANCELLED = new Exercise(
            Seen.CANCELLED_WILL,
            steps -> listening(steps)
                    .testator(true, false)
                    .with(Option.WILL_DELAY, SHORT_SECONDS)
                    .subscribe("/c", 1)
                    .by("C")
                    .maybe(WillRules::breaking)
                    .connect("C", true, null)
                    .maybe(more -> more.act("C", Deed.DISCONNECT))
                    .pass(2 * SHORT_SECONDS),
            Option.WILL_DELAY,
            ScenarioFeature.KEPT_SESSIONS);

    static final Exercise AT_ONCE = new Exercise(
            Seen.DELAYED_WILL_SENT_AT_ONCE,
            steps -> breaking(listening(steps).testator(false, false).with(Option.WILL_DELAY, Option.WILL_DELAY.most)),
            Option.WILL_DELAY);

    static final Exercise AT_EXPIRY = new Exercise(
            Seen.WILL_AT_SESSION_EXPIRY,
            steps -> breaking(listening(steps)
                            .testator(true, false)
                            .with(Option.WILL_DELAY, Option.WILL_DELAY.most)
                            .with(Option.SESSION_EXPIRY, SHORT_SECONDS))
                    .pass(SHORT_SECONDS),
            Option.WILL_DELAY,
            Option.SESSION_EXPIRY,
            ScenarioFeature.KEPT_SESSIONS);

    enum Seen implements Situation {
        DELAYED_WILL,
        DELAYED_WILL_RETAINED,
        CANCELLED_WILL,
        DELAYED_WILL_SENT_AT_ONCE,
        WILL_AT_SESSION_EXPIRY
    }

    private static Script listening(Script steps) {
        return steps.resume().subscribe(steps.qos());
    }

    private static Script breaking(Script steps) {
        return steps.either(
                more -> more.act("C", Deed.DROP),
                more -> more.act("C", Deed.DISCONNECT).with(Option.KEEP_WILL));
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        Options options = obligation.message.options();
        session.saw(Seen.DELAYED_WILL, obligation.rule == Rule.WILL_DELAY);
        session.saw(Seen.DELAYED_WILL_RETAINED, obligation.retained() && options.has(Option.WILL_DELAY));
        session.saw(
                options.has(Option.SESSION_EXPIRY) ? Seen.WILL_AT_SESSION_EXPIRY : Seen.DELAYED_WILL_SENT_AT_ONCE,
                obligation.rule == Rule.WILL_SESSION_END);
    }
}
