package org.brokercast.check;

import java.util.List;
import org.brokercast.check.ScenarioStep.Deed;

/** The exercises in which clients do not wait for answers. The basic rules judge them. */
final class BurstRules {
    static final List<Exercise> ALL = List.of(
            new Exercise(Seen.BURST_OF_MESSAGES, steps -> mixed(listening(steps).act("B", Deed.BURST))),
            new Exercise(Seen.BURST_AFTER_RELEASES, BurstRules::waves, ScenarioFeature.QOS_2),
            new Exercise(
                    Seen.BURST_WITH_A_SUBSCRIPTION,
                    steps -> mixed(listening(steps).act("B", Deed.BURST))
                            .act("A", Deed.BURST)
                            .times(2, BurstRules::resubscribe)
                            .maybe(more -> more.publish(1).by("A"))
                            .publish(1)),
            new Exercise(
                    Seen.BURST_WITH_A_CONNECT,
                    steps -> mixed(listening(steps).act("B", Deed.BURST))
                            .act("A", Deed.BURST)
                            .resume()
                            .maybe(BurstRules::resubscribe)
                            .maybe(more -> more.publish(steps.qos()).by("A"))
                            .publish(1),
                    ScenarioFeature.KEPT_SESSIONS));

    enum Seen implements Situation {
        BURST_OF_MESSAGES,
        BURST_AFTER_RELEASES,
        BURST_WITH_A_SUBSCRIPTION,
        BURST_WITH_A_CONNECT
    }

    private BurstRules() {}

    private static Script listening(Script steps) {
        int qos = steps.qos();
        return steps.connect("A", steps.oneOf(0, 1, 1, 1) == 1, null)
                .subscribe(qos)
                .maybe(more -> more.subscribe("/#", qos));
    }

    private static Script mixed(Script steps) {
        return steps.times(
                steps.oneOf(1, 2, 3, 5), more -> more.publish(steps.oneOf(0, 1, 1, 2), false, steps.oneOf(1, 1, 2)));
    }

    private static Script waves(Script steps) {
        listening(steps).act("B", Deed.BURST).maybe(BurstRules::mixed).publish(2, false, steps.oneOf(1, 2));
        return mixed(steps.act("B", Deed.BURST));
    }

    private static Script resubscribe(Script steps) {
        return steps.either(more -> more.subscribe(steps.qos()), more -> more.subscribe("/other", 1));
    }
}
