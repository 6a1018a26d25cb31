package org.brokercast.check.generate;

import static org.brokercast.check.scenario.ScenarioFeature.KEPT_SESSIONS;
import static org.brokercast.check.scenario.ScenarioFeature.QOS_1;

import java.util.List;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/** The exercises of the basic rules. A seed's scenarios depend on their order, so a new one goes last. */
final class BasicExercises {
    static final List<Exercise> ALL = List.of(
            Exercise.of(Rule.CRASH, Seen.DELIVERY_AT_QOS_0)
                    .by(steps -> steps.subscribe(0).publish(0)),
            Exercise.of(Rule.DELIVERY, Seen.DELIVERY_AT_QOS_1, QOS_1)
                    .by(steps -> steps.subscribe(2).publish(1).publish(2)),
            Exercise.of(Rule.TAKEOVER, Seen.TAKEOVER, ScenarioFeature.TAKEOVERS)
                    .by(steps -> steps.subscribe(1).resume().publish(1)),
            Exercise.of(Rule.SESSION_PRESENT, Seen.RESUMED_SESSION, KEPT_SESSIONS)
                    .by(steps -> steps.subscribe(1).leave().resume()),
            Exercise.of(Rule.OFFLINE_QUEUE, Seen.OFFLINE_DELIVERY, KEPT_SESSIONS, QOS_1)
                    .by(steps -> steps.subscribe(steps.qos()).leave().series().resume()),
            Exercise.of(Rule.REDELIVERY, Seen.REDELIVERY, KEPT_SESSIONS, QOS_1, ScenarioFeature.STALLS)
                    .by(BasicExercises::redelivery),
            Exercise.of(Rule.MATCHING, Seen.FILTER_THAT_MUST_NOT_MATCH)
                    .by(steps -> steps.subscribe("/+", 1).publish(1)),
            Exercise.of(Rule.UNSUBSCRIBE, Seen.MESSAGE_AFTER_UNSUBSCRIBE, ScenarioFeature.UNSUBSCRIBES)
                    .by(steps -> steps.subscribe(1).unsubscribe().publish(1)),
            Exercise.of(Rule.CLEAN_SESSION, Seen.MESSAGE_AFTER_SESSION_END)
                    .by(steps ->
                            steps.subscribe(1).leave().connect("A", false, null).publish(1)),
            Exercise.of(Rule.QOS, Seen.DOWNGRADE, QOS_1)
                    .by(steps -> steps.subscribe(2).publish(0).subscribe(0).publish(steps.qos())),
            Exercise.of(Rule.OVERLAP_QOS, Seen.OVERLAP_AT_DIFFERENT_QOS, ScenarioFeature.WILDCARDS, QOS_1)
                    .by(BasicExercises::overlap),
            Exercise.of(Rule.ORDER, Seen.ORDERED_PAIR)
                    .by(steps -> steps.subscribe(steps.qos()).publish(steps.qos(), false, 3)),
            Exercise.of(Rule.RETAINED, Seen.RETAINED_DELIVERY, ScenarioFeature.RETAINED)
                    .by(steps -> steps.publish(steps.qos(), true, 1)
                            .subscribe(steps.qos())
                            .publish(1, true, 1)),
            Exercise.of(Rule.WILL, Seen.WILL_DELIVERY, ScenarioFeature.WILLS)
                    .by(steps -> steps.subscribe(1).dieBy(Deed.DISCONNECT).dieBy(Deed.DROP)));

    private BasicExercises() {}

    private static Script redelivery(Script steps) {
        steps.subscribe(steps.qos()).act("A", Deed.STALL).series();
        return steps.maybe(Script::leave).resume().maybe(Script::series);
    }

    /** Each filter has the higher QoS once, so a broker that always picks the same one shows it. */
    private static Script overlap(Script steps) {
        steps.subscribe(0).subscribe("/#", 1).publish(steps.qos());
        return steps.subscribe(1).subscribe("/#", 0).publish(steps.qos());
    }
}
