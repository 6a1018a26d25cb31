package org.brokercast.check;

import java.util.function.UnaryOperator;
import org.brokercast.check.ScenarioStep.Deed;

/** The exercises of Receive Maximum and Maximum Packet Size (sections 4.9 and 3.1.2.11.4). {@link ClientTerms} judges them. */
final class FlowRules {
    static final Exercise WINDOW = new Exercise(
            Seen.RECEIVE_MAXIMUM_REACHED, FlowRules::window, Option.RECEIVE_MAXIMUM, ScenarioFeature.QOS_1);
    static final Exercise OVERSIZED = new Exercise(Seen.OVERSIZED_MESSAGE, FlowRules::oversized, Option.PACKET_SIZE);

    private static final int LIMIT_BYTES = 500;

    /** What a PUBLISH on an exercise's topic has besides its payload, if it has no properties. */
    private static final int HEADER_BYTES = 21;

    enum Seen implements Situation {
        RECEIVE_MAXIMUM_REACHED,
        OVERSIZED_MESSAGE
    }

    private FlowRules() {}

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
}
