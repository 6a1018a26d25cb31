package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A few steps that are sure to put some rules to the test, and the situation which shows that they did. */
record Exercise(Situation situation, UnaryOperator<Script> body, Set<ScenarioFeature> needs) {
    /** The situation cannot arise without each of the {@code needs}. */
    Exercise(Situation situation, UnaryOperator<Script> body, ScenarioFeature... needs) {
        this(situation, body, Set.of(needs));
    }

    /** The exercises of all rules. A seed's scenarios depend on this order, so a new rule goes last. */
    static List<Exercise> all() {
        Stream<Rule> rules = Stream.concat(Stream.of(Rule.CRASH, Rule.DELIVERY), Stream.of(Rule.values()));
        return rules.map(rule -> rule.exercise).distinct().toList();
    }

    /** Its steps, on a topic of its own. No client is connected before or after them. */
    List<ScenarioStep> steps(Random random) {
        Script script = new Script("bc/" + Names.RUN + "/x" + all().indexOf(this), random);
        return body.apply(script.resume().connect("B", false, null))
                .act("A", ScenarioStep.Deed.DISCONNECT)
                .act("B", ScenarioStep.Deed.DISCONNECT)
                .steps;
    }

    /** Collects steps in which A subscribes and B publishes. */
    static final class Script {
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

        Script unsubscribe() {
            return add(new ScenarioStep.Unsubscribe("A", topic));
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
