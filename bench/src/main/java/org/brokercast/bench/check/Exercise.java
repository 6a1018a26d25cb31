package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A few steps that are sure to put some rules to the test, and the situation which shows that they did. */
enum Exercise {
    PLAIN(Situation.DELIVERY_AT_QOS_0, Set.of(), steps -> steps.subscribe(0).publish(0)),
    DELIVERY(
            Situation.DELIVERY_AT_QOS_1,
            Set.of(Feature.QOS_1),
            steps -> steps.subscribe(2).publish(1).publish(2)),
    TAKEOVER(
            Situation.TAKEOVER,
            Set.of(Feature.TAKEOVERS),
            steps -> steps.subscribe(1).resume().publish(1)),
    RESUMING(
            Situation.RESUMED_SESSION,
            Set.of(Feature.KEPT_SESSIONS),
            steps -> steps.subscribe(1).leave().resume()),
    OFFLINE(
            Situation.OFFLINE_DELIVERY,
            Set.of(Feature.KEPT_SESSIONS, Feature.QOS_1),
            steps -> steps.subscribe(steps.qos()).leave().burst().resume()),
    REDELIVERY(
            Situation.REDELIVERY,
            Set.of(Feature.KEPT_SESSIONS, Feature.QOS_1, Feature.STALLS),
            steps -> steps.subscribe(steps.qos())
                    .act("A", ScenarioStep.Deed.STALL)
                    .burst()
                    .maybe(Script::leave)
                    .resume()
                    .maybe(Script::burst)),
    MISMATCH(
            Situation.FILTER_THAT_MUST_NOT_MATCH,
            Set.of(),
            steps -> steps.subscribe("/+", 1).publish(1)),
    UNSUBSCRIBING(
            Situation.MESSAGE_AFTER_UNSUBSCRIBE,
            Set.of(Feature.UNSUBSCRIBES),
            steps -> steps.subscribe(1)
                    .add(new ScenarioStep.Unsubscribe("A", steps.topic))
                    .publish(1)),
    SESSION_END(
            Situation.MESSAGE_AFTER_SESSION_END,
            Set.of(),
            steps -> steps.subscribe(1).leave().connect("A", false, null).publish(1)),
    DOWNGRADE(
            Situation.DOWNGRADE,
            Set.of(Feature.QOS_1),
            steps -> steps.subscribe(2).publish(0).subscribe(0).publish(steps.qos())),
    OVERLAP(Situation.OVERLAP_AT_DIFFERENT_QOS, Set.of(Feature.WILDCARDS, Feature.QOS_1), Script::overlap),
    ORDER(
            Situation.ORDERED_PAIR,
            Set.of(),
            steps -> steps.subscribe(steps.qos()).publish(steps.qos(), false, 3)),
    RETAINING(
            Situation.RETAINED_DELIVERY,
            Set.of(Feature.RETAINED),
            steps -> steps.publish(steps.qos(), true, 1).subscribe(steps.qos()).publish(1, true, 1)),
    WILL(
            Situation.WILL_DELIVERY,
            Set.of(Feature.WILLS),
            steps -> steps.subscribe(1).dieBy(ScenarioStep.Deed.DISCONNECT).dieBy(ScenarioStep.Deed.DROP));

    final Situation situation;

    /** Without one of these the situation cannot arise. */
    @SuppressWarnings("ImmutableEnumChecker") // Set.of makes it immutable.
    final Set<Feature> needs;

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final UnaryOperator<Script> body;

    Exercise(Situation situation, Set<Feature> needs, UnaryOperator<Script> body) {
        this.situation = situation;
        this.needs = needs;
        this.body = body;
    }

    /** Its steps, on a topic of its own. No client is connected before or after them. */
    List<ScenarioStep> steps(Random random) {
        Script script = new Script("bc/" + Names.RUN + "/x" + ordinal(), random);
        return body.apply(script.resume().connect("B", false, null))
                .act("A", ScenarioStep.Deed.DISCONNECT)
                .act("B", ScenarioStep.Deed.DISCONNECT)
                .steps;
    }

    /** Collects steps in which A subscribes and B publishes. */
    private static final class Script {
        final String topic;
        final Random random;
        final List<ScenarioStep> steps = new ArrayList<>();

        Script(String topic, Random random) {
            this.topic = topic;
            this.random = random;
        }

        int qos() {
            return 1 + random.nextInt(2);
        }

        Script add(ScenarioStep step) {
            steps.add(step);
            return this;
        }

        Script maybe(UnaryOperator<Script> more) {
            return random.nextBoolean() ? more.apply(this) : this;
        }

        Script connect(String client, boolean keep, ScenarioStep.@Nullable Will will) {
            return add(new ScenarioStep.Connect(client, !keep, keep, will));
        }

        Script resume() {
            return connect("A", true, null);
        }

        Script act(String client, ScenarioStep.Deed deed) {
            return add(new ScenarioStep.Act(client, deed));
        }

        Script leave() {
            return act("A", random.nextBoolean() ? ScenarioStep.Deed.DROP : ScenarioStep.Deed.DISCONNECT);
        }

        Script dieBy(ScenarioStep.Deed deed) {
            return connect("C", false, new ScenarioStep.Will(topic, 1, false)).act("C", deed);
        }

        Script subscribe(int qos) {
            return subscribe("", qos);
        }

        Script subscribe(String ending, int qos) {
            return add(new ScenarioStep.Subscribe("A", topic + ending, qos));
        }

        /** Each filter has the higher QoS once, so a broker that always picks the same one shows it. */
        Script overlap() {
            return subscribe(0)
                    .subscribe("/#", 1)
                    .publish(qos())
                    .subscribe(1)
                    .subscribe("/#", 0)
                    .publish(qos());
        }

        Script publish(int qos) {
            return publish(qos, false, 1);
        }

        /** A long burst is more than the 20 messages that brokers commonly keep in flight. */
        Script burst() {
            return publish(qos(), false, List.of(1, 3, 25).get(random.nextInt(3)));
        }

        Script publish(int qos, boolean retain, int count) {
            return add(
                    new ScenarioStep.Publish("B", topic, qos, retain, count, ScenarioStep.Publish.USUAL_BYTES, false));
        }
    }
}
