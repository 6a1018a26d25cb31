package org.brokercast.check.generate;

import static org.brokercast.check.scenario.ScenarioFeature.KEPT_SESSIONS;
import static org.brokercast.check.scenario.ScenarioFeature.QOS_1;
import static org.brokercast.check.scenario.ScenarioFeature.RETAINED;

import java.util.List;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** The exercises of shared subscriptions, of the options of a subscription, and of the properties of a message. */
final class RoutingExercises {
    static final List<Exercise> ALL = List.of(
            Exercise.of(Rule.SHARED_DELIVERY, Seen.DELIVERY_TO_A_GROUP_OF_SEVERAL, Option.SHARE, QOS_1)
                    .by(steps -> group(steps)
                            .maybe(more -> more.subscribe(steps.qos()).by("D").with(Option.SHARE, 2))
                            .publish(steps.qos(), false, 4)
                            .series()),
            Exercise.of(Rule.SHARED_DELIVERY, Seen.DELIVERY_TO_A_CHANGED_GROUP, Option.SHARE, QOS_1)
                    .by(RoutingExercises::changing),
            Exercise.of(Rule.SHARED_RETAINED, Seen.RETAINED_MESSAGE_KEPT_FROM_A_GROUP, Option.SHARE, RETAINED)
                    .by(steps -> group(steps.publish(steps.qos(), true, 1)).publish(1)),
            Exercise.of(Rule.NO_LOCAL, Seen.OWN_MESSAGE_KEPT_BACK, Option.NO_LOCAL)
                    .by(steps -> subscribed(steps, Option.NO_LOCAL, 1)
                            .publish(steps.oneOf(0, 1, 2))
                            .by("A")
                            .publish(steps.qos())
                            .subscribe(1)
                            .publish(1)
                            .by("A")),
            Exercise.of(Rule.RETAIN_AS_PUBLISHED, Seen.RETAIN_FLAG_FORWARDED, Option.RETAIN_AS_PUBLISHED, RETAINED)
                    .by(steps -> subscribed(steps, Option.RETAIN_AS_PUBLISHED, 1)
                            .maybe(Script::leave)
                            .publish(steps.qos(), true, 1)
                            .publish(1)
                            .resume()
                            .publish(1, true, 1)
                            .subscribe(1)
                            .publish(1, true, 1)),
            Exercise.of(Rule.RETAIN_HANDLING, Seen.RETAINED_MESSAGE_NOT_ASKED_FOR, Option.RETAIN_HANDLING, RETAINED)
                    .by(steps -> subscribed(
                                    steps.publish(steps.qos(), true, 1), Option.RETAIN_HANDLING, steps.oneOf(1, 2))
                            .subscribe(steps.qos())
                            .with(Option.RETAIN_HANDLING, 1)
                            .unsubscribe()
                            .subscribe(1)
                            .with(Option.RETAIN_HANDLING, steps.oneOf(1, 2))),
            Exercise.of(Rule.SUBSCRIPTION_ID, Seen.SUBSCRIPTION_IDENTIFIER, Option.SUBSCRIPTION_ID)
                    .by(steps -> subscribed(
                                    steps.maybe(more -> more.publish(1, true, 1)),
                                    Option.SUBSCRIPTION_ID,
                                    steps.oneOf(1, 128, Option.SUBSCRIPTION_ID.most))
                            .publish(steps.qos())
                            .either(
                                    more -> more.subscribe("/#", 1).with(Option.SUBSCRIPTION_ID, 2),
                                    more -> more.subscribe(1))
                            .publish(steps.qos())),
            Exercise.of(
                            Rule.SUBSCRIPTION_ID,
                            Seen.QUEUED_MESSAGE_WITH_IDENTIFIER,
                            Option.SUBSCRIPTION_ID,
                            KEPT_SESSIONS,
                            QOS_1)
                    .by(steps -> subscribed(steps, Option.SUBSCRIPTION_ID, 7)
                            .maybe(more -> more.act("A", Deed.STALL).publish(steps.qos()))
                            .leave()
                            .series()
                            .resume()),
            Exercise.of(Rule.PROPERTIES, Seen.FORWARDED_PROPERTIES, Option.USER_PROPERTIES)
                    .by(steps -> furnish(steps.listen(steps.qos()).publish(steps.qos()))
                            .publish(0)
                            .with(Option.USER_PROPERTIES)
                            .publish(1)),
            Exercise.of(Rule.PROPERTIES, Seen.STORED_PROPERTIES, Option.USER_PROPERTIES, KEPT_SESSIONS, QOS_1)
                    .by(RoutingExercises::stored),
            Exercise.of(Rule.ASSIGNED_ID, Seen.ASSIGNED_CLIENT_ID, Option.NO_CLIENT_ID)
                    .by(steps -> steps.add(new Connect("A", true, true, null))
                            .with(Option.NO_CLIENT_ID)
                            .connect("C", false, null)
                            .with(Option.NO_CLIENT_ID)
                            .subscribe(1)
                            .publish(1)
                            .maybe(Script::leave)
                            .resume()
                            .publish(1)));

    private RoutingExercises() {}

    private static Script group(Script steps) {
        steps.resume().connect("C", true, null).connect("D", false, null);
        return steps.subscribe(steps.qos())
                .with(Option.SHARE)
                .subscribe(steps.qos())
                .by("C")
                .with(Option.SHARE);
    }

    /** A goes in one of the ways in which a member can, with or without messages that it has not acknowledged. */
    private static Script changing(Script steps) {
        group(steps).maybe(more -> more.act("A", Deed.STALL).publish(steps.qos(), false, 4));
        steps.either(
                more -> more.leave()
                        .publish(steps.qos(), false, 4)
                        .either(Script::resume, anew -> anew.connect("A", false, null)),
                more -> more.act("A", Deed.CATCH_UP)
                        .either(Script::resume, gone -> gone.unsubscribe().with(Option.SHARE)));
        return steps.publish(steps.qos(), false, 4);
    }

    /** The option may replace a subscription without it, and may have to outlast a connection. */
    private static Script subscribed(Script steps, Option option, int value) {
        return steps.resume()
                .maybe(more -> more.subscribe(steps.qos()))
                .subscribe(steps.qos())
                .with(option, value)
                .maybe(more -> more.leave().resume());
    }

    private static Script furnish(Script steps) {
        Option.FORWARDED.forEach(steps::with);
        return steps;
    }

    /** The broker must keep the properties in a queue, with a will, and with a retained message. */
    private static Script stored(Script steps) {
        furnish(steps.listen(1).leave().publish(steps.qos(), true, 1));
        return furnish(steps.testator(false, false)).act("C", Deed.DROP).listen(1);
    }
}
