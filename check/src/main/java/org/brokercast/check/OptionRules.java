package org.brokercast.check;

import java.util.List;
import java.util.Set;
import org.brokercast.check.ScenarioStep.Deed;

/** The options of a subscription, and its identifier (sections 3.8.2 and 3.8.3). */
final class OptionRules implements Judge {
    static final Exercise NO_LOCAL = new Exercise(
            Seen.OWN_MESSAGE_KEPT_BACK,
            steps -> subscribed(steps, Option.NO_LOCAL, 1)
                    .publish(steps.oneOf(0, 1, 2))
                    .by("A")
                    .publish(steps.qos())
                    .subscribe(1)
                    .publish(1)
                    .by("A"),
            Option.NO_LOCAL);

    static final Exercise AS_PUBLISHED = new Exercise(
            Seen.RETAIN_FLAG_FORWARDED,
            steps -> subscribed(steps, Option.RETAIN_AS_PUBLISHED, 1)
                    .maybe(Script::leave)
                    .publish(steps.qos(), true, 1)
                    .publish(1)
                    .resume()
                    .publish(1, true, 1)
                    .subscribe(1)
                    .publish(1, true, 1),
            Option.RETAIN_AS_PUBLISHED,
            ScenarioFeature.RETAINED);

    static final Exercise HANDLING = new Exercise(
            Seen.RETAINED_MESSAGE_NOT_ASKED_FOR,
            steps -> subscribed(steps.publish(steps.qos(), true, 1), Option.RETAIN_HANDLING, steps.oneOf(1, 2))
                    .subscribe(steps.qos())
                    .with(Option.RETAIN_HANDLING, 1)
                    .unsubscribe()
                    .subscribe(1)
                    .with(Option.RETAIN_HANDLING, steps.oneOf(1, 2)),
            Option.RETAIN_HANDLING,
            ScenarioFeature.RETAINED);

    static final Exercise IDENTIFIED = new Exercise(
            Seen.SUBSCRIPTION_IDENTIFIER,
            steps -> subscribed(
                            steps.maybe(more -> more.publish(1, true, 1)),
                            Option.SUBSCRIPTION_ID,
                            steps.oneOf(1, 128, Option.SUBSCRIPTION_ID.most))
                    .publish(steps.qos())
                    .either(more -> more.subscribe("/#", 1).with(Option.SUBSCRIPTION_ID, 2), more -> more.subscribe(1))
                    .publish(steps.qos()),
            Option.SUBSCRIPTION_ID);

    static final Exercise QUEUED = new Exercise(
            Seen.QUEUED_MESSAGE_WITH_IDENTIFIER,
            steps -> subscribed(steps, Option.SUBSCRIPTION_ID, 7)
                    .maybe(more -> more.act("A", Deed.STALL).publish(steps.qos()))
                    .leave()
                    .series()
                    .resume(),
            Option.SUBSCRIPTION_ID,
            ScenarioFeature.KEPT_SESSIONS,
            ScenarioFeature.QOS_1);

    enum Seen implements Situation {
        OWN_MESSAGE_KEPT_BACK,
        RETAIN_FLAG_FORWARDED,
        RETAINED_MESSAGE_NOT_ASKED_FOR,
        SUBSCRIPTION_IDENTIFIER,
        QUEUED_MESSAGE_WITH_IDENTIFIER
    }

    /** The option may replace a subscription without it, and may have to outlast a connection. */
    private static Script subscribed(Script steps, Option option, int value) {
        return steps.resume()
                .maybe(more -> more.subscribe(steps.qos()))
                .subscribe(steps.qos())
                .with(option, value)
                .maybe(more -> more.leave().resume());
    }

    @Override
    public void arrived(SessionModel session, Obligation obligation, Arrival arrival) {
        Set<Integer> known = obligation.ids(source -> true);
        List<Integer> came = arrival.subscriptionIds();
        boolean onlySource = obligation.sources.size() == 1 && !obligation.loose;
        if (!known.containsAll(came) || (onlySource && !came.containsAll(known))) {
            String ids = known.isEmpty()
                    ? "without a subscription identifier"
                    : "with the subscription identifiers " + known;
            session.fault(
                    Rule.SUBSCRIPTION_ID, Fault.Certainty.RACY, "gets " + obligation.message + " " + ids, arrival);
        }
        session.saw(Seen.SUBSCRIPTION_IDENTIFIER, !came.isEmpty());
        session.saw(Seen.QUEUED_MESSAGE_WITH_IDENTIFIER, !came.isEmpty() && obligation.rule == Rule.OFFLINE_QUEUE);
        session.saw(Seen.RETAIN_FLAG_FORWARDED, arrival.retain() && !obligation.retained());
    }
}
