package org.brokercast.check;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.brokercast.check.ScenarioStep.Deed;

/** What a broker keeps over a clean restart. The basic rules judge it. */
final class RestartRules implements Judge {
    static final List<Exercise> ALL = List.of(
            new Exercise(
                    Seen.QUEUED_MESSAGE_AFTER_A_RESTART,
                    steps -> steps.resume()
                            .subscribe(steps.qos())
                            .maybe(more -> more.act("A", Deed.STALL).publish(steps.qos()))
                            .maybe(Script::leave)
                            .publish(1)
                            .leave()
                            .series()
                            .act("A", Deed.RESTART)
                            .connect("B", false, null)
                            .publish(1)
                            .resume()
                            .publish(1),
                    ScenarioFeature.KEPT_SESSIONS,
                    ScenarioFeature.QOS_1),
            new Exercise(
                    Seen.RETAINED_MESSAGE_AFTER_A_RESTART,
                    steps -> steps.publish(steps.qos(), true, steps.oneOf(1, 2))
                            .act("A", Deed.RESTART)
                            .connect("A", false, null)
                            .subscribe(1),
                    ScenarioFeature.RETAINED,
                    ScenarioFeature.QOS_1));

    private final Set<Message> before = new HashSet<>();
    private boolean restarted;

    enum Seen implements Situation {
        QUEUED_MESSAGE_AFTER_A_RESTART,
        RETAINED_MESSAGE_AFTER_A_RESTART
    }

    @Override
    public void restarting() {
        restarted = true;
    }

    @Override
    public void published(SessionModel session, Message message, List<Integer> allowedQos) {
        if (!restarted) {
            before.add(message);
        }
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        session.saw(
                obligation.retained() ? Seen.RETAINED_MESSAGE_AFTER_A_RESTART : Seen.QUEUED_MESSAGE_AFTER_A_RESTART,
                restarted && before.contains(obligation.message));
    }
}
