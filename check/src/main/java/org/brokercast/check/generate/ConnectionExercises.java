package org.brokercast.check.generate;

import static org.brokercast.check.scenario.ScenarioFeature.KEPT_SESSIONS;
import static org.brokercast.check.scenario.ScenarioFeature.QOS_1;

import java.util.List;
import java.util.function.UnaryOperator;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.ScenarioStep.Offend;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;

/**
 * The exercises of topic aliases (section 3.3.2.3.4), of flow control (4.9 and 3.1.2.11.4), of bursts and of a restart.
 * {@code ClientTerms} judges flow control and the broker's own aliases, and the basic rules judge the rest.
 */
final class ConnectionExercises {
    private static final int LIMIT_BYTES = 500;

    /** What a PUBLISH on an exercise's topic has besides its payload, if it has no properties. */
    private static final int HEADER_BYTES = 21;

    static final List<Exercise> ALL = List.of(
            Exercise.of(Rule.CLIENT_ALIAS, Seen.MESSAGE_BY_ALIAS, Option.TOPIC_ALIAS, ScenarioFeature.WILDCARDS)
                    .by(steps -> steps.resume()
                            .subscribe("/+", 1)
                            .times(
                                    6,
                                    more -> more.publish(steps.qos(), false, 2)
                                            .below("/" + steps.oneOf(1, 2, 3))
                                            .with(Option.TOPIC_ALIAS, steps.oneOf(1, 2, Option.TOPIC_ALIAS.most))
                                            .maybe(other -> other.by("A")))),
            Exercise.of(Rule.CLIENT_ALIAS, Offence.STALE_ALIAS, Option.TOPIC_ALIAS)
                    .by(steps -> steps.listen(1)
                            .publish(1)
                            .by("A")
                            .with(Option.TOPIC_ALIAS)
                            .maybe(Script::leave)
                            .resume()
                            .add(new Offend("A", Offence.STALE_ALIAS))),
            Exercise.of(
                            Rule.SERVER_ALIAS,
                            Seen.ALIASES_OFFERED_TO_THE_BROKER,
                            Option.ALIAS_MAXIMUM,
                            ScenarioFeature.WILDCARDS)
                    .by(steps -> steps.times(2, ConnectionExercises::offering)
                            .subscribe("/+", 1)
                            .times(
                                    2,
                                    more -> offering(spread(more).maybe(stalls -> spread(stalls.act("A", Deed.STALL)))))
                            .publish(1)
                            .below("/1")),
            Exercise.of(Rule.RECEIVE_MAXIMUM, Seen.RECEIVE_MAXIMUM_REACHED, Option.RECEIVE_MAXIMUM, QOS_1)
                    .by(ConnectionExercises::window),
            Exercise.of(Rule.PACKET_SIZE, Seen.OVERSIZED_MESSAGE, Option.PACKET_SIZE)
                    .by(ConnectionExercises::oversized),
            Exercise.of(Rule.BURST, Seen.BURST_OF_MESSAGES)
                    .by(steps -> mixed(listening(steps).act("B", Deed.BURST))),
            Exercise.of(Rule.BURST, Seen.BURST_AFTER_RELEASES, ScenarioFeature.QOS_2)
                    .by(ConnectionExercises::waves),
            Exercise.of(Rule.BURST, Seen.BURST_WITH_A_SUBSCRIPTION)
                    .by(steps -> mixed(listening(steps).act("B", Deed.BURST))
                            .act("A", Deed.BURST)
                            .times(2, ConnectionExercises::resubscribe)
                            .maybe(more -> more.publish(1).by("A"))
                            .publish(1)),
            Exercise.of(Rule.BURST, Seen.BURST_WITH_A_CONNECT, KEPT_SESSIONS)
                    .by(steps -> mixed(listening(steps).act("B", Deed.BURST))
                            .act("A", Deed.BURST)
                            .resume()
                            .maybe(ConnectionExercises::resubscribe)
                            .maybe(more -> more.publish(steps.qos()).by("A"))
                            .publish(1)),
            Exercise.of(Rule.RESTART, Seen.QUEUED_MESSAGE_AFTER_A_RESTART, KEPT_SESSIONS, QOS_1)
                    .by(steps -> steps.listen(steps.qos())
                            .maybe(more -> more.act("A", Deed.STALL).publish(steps.qos()))
                            .maybe(Script::leave)
                            .publish(1)
                            .leave()
                            .series()
                            .act("A", Deed.RESTART)
                            .connect("B", false, null)
                            .publish(1)
                            .resume()
                            .publish(1)),
            Exercise.of(Rule.RESTART, Seen.RETAINED_MESSAGE_AFTER_A_RESTART, ScenarioFeature.RETAINED, QOS_1)
                    .by(steps -> steps.publish(steps.qos(), true, steps.oneOf(1, 2))
                            .act("A", Deed.RESTART)
                            .connect("A", false, null)
                            .subscribe(1)));

    private ConnectionExercises() {}

    private static Script offering(Script steps) {
        return steps.resume().with(Option.ALIAS_MAXIMUM, steps.oneOf(0, 1, 2, 2, 10));
    }

    /** More topics than the client allows aliases for. */
    private static Script spread(Script steps) {
        return steps.times(4, more -> more.publish(steps.qos(), false, 2).below("/" + steps.oneOf(1, 2, 3, 4)));
    }

    private static Script limited(Script steps) {
        return steps.resume().with(Option.RECEIVE_MAXIMUM, steps.oneOf(1, 2, 3));
    }

    /** The window opens again by acknowledgements, by error codes or by a new connection, which may have a smaller one. */
    private static Script window(Script steps) {
        limited(steps).subscribe(steps.qos());
        steps.times(
                2,
                round -> round.act("A", Deed.STALL)
                        .publish(steps.qos(), false, steps.oneOf(4, 8))
                        .either(
                                same -> same.act("A", steps.oneOf(0, 1) == 0 ? Deed.CATCH_UP : Deed.REJECT),
                                anew -> limited(anew.maybe(more -> more.leave().publish(steps.qos(), false, 4)))));
        return steps.publish(steps.qos(), false, 8);
    }

    /** Messages at the limit and far beyond it, which must not use up the window for those that follow. */
    private static Script oversized(Script steps) {
        UnaryOperator<Script> connect = more -> more.resume()
                .with(Option.PACKET_SIZE, LIMIT_BYTES)
                .maybe(narrow -> narrow.with(Option.RECEIVE_MAXIMUM, 1));
        connect.apply(steps).subscribe(steps.qos()).maybe(Script::leave);
        steps.times(
                3,
                more -> more.publishBytes(
                        steps.oneOf(0, 1, 2), LIMIT_BYTES - HEADER_BYTES + steps.oneOf(0, 1, 1, 2, 3)));
        steps.times(2, more -> more.publishBytes(steps.qos(), 2 * LIMIT_BYTES)).publish(steps.qos());
        return steps.maybe(connect).publish(steps.qos());
    }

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
        listening(steps).act("B", Deed.BURST).maybe(ConnectionExercises::mixed).publish(2, false, steps.oneOf(1, 2));
        return mixed(steps.act("B", Deed.BURST));
    }

    private static Script resubscribe(Script steps) {
        return steps.either(more -> more.subscribe(steps.qos()), more -> more.subscribe("/other", 1));
    }
}
