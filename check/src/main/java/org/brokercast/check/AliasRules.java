package org.brokercast.check;

import org.brokercast.check.ScenarioStep.Deed;

/** Topic aliases (section 3.3.2.3.4). A wrong one shows as a message on the wrong topic, and {@link ClientTerms} judges the broker's own. */
final class AliasRules implements Judge {
    static final Exercise FROM_CLIENT = new Exercise(
            Seen.MESSAGE_BY_ALIAS,
            steps -> steps.resume()
                    .subscribe("/+", 1)
                    .times(
                            6,
                            more -> more.publish(steps.qos(), false, 2)
                                    .below("/" + steps.oneOf(1, 2, 3))
                                    .with(Option.TOPIC_ALIAS, steps.oneOf(1, 2, Option.TOPIC_ALIAS.most))
                                    .maybe(other -> other.by("A"))),
            Option.TOPIC_ALIAS,
            ScenarioFeature.WILDCARDS);

    static final Exercise STALE = new Exercise(
            Offence.STALE_ALIAS,
            steps -> steps.resume()
                    .subscribe(1)
                    .publish(1)
                    .by("A")
                    .with(Option.TOPIC_ALIAS)
                    .maybe(Script::leave)
                    .resume()
                    .add(new ScenarioStep.Offend("A", Offence.STALE_ALIAS)),
            Option.TOPIC_ALIAS);

    static final Exercise FROM_BROKER = new Exercise(
            Seen.ALIASES_OFFERED_TO_THE_BROKER,
            steps -> steps.times(2, AliasRules::offering)
                    .subscribe("/+", 1)
                    .times(2, more -> offering(spread(more).maybe(stalls -> spread(stalls.act("A", Deed.STALL)))))
                    .publish(1)
                    .below("/1"),
            Option.ALIAS_MAXIMUM,
            ScenarioFeature.WILDCARDS);

    enum Seen implements Situation {
        MESSAGE_BY_ALIAS,
        ALIASES_OFFERED_TO_THE_BROKER
    }

    private static Script offering(Script steps) {
        return steps.resume().with(Option.ALIAS_MAXIMUM, steps.oneOf(0, 1, 2, 2, 10));
    }

    /** More topics than the client allows aliases for. */
    private static Script spread(Script steps) {
        return steps.times(4, more -> more.publish(steps.qos(), false, 2).below("/" + steps.oneOf(1, 2, 3, 4)));
    }

    @Override
    public void delivered(SessionModel session, Obligation obligation, Arrival arrival) {
        session.saw(Seen.MESSAGE_BY_ALIAS, obligation.message.options().has(Option.TOPIC_ALIAS));
    }
}
