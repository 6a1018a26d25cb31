package org.brokercast.check.generate;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.ScenarioStep.Will;
import org.jspecify.annotations.Nullable;

/** Collects the steps of an exercise. Unless a step names its client, A subscribes and B publishes. */
final class Script {
    /** The delay or expiry that an exercise waits for. It leaves two seconds for the steps that must come before it runs out. */
    static final int SHORT_SECONDS = 3;

    private final String topic;
    final List<ScenarioStep> steps = new ArrayList<>();
    private final Random random;

    Script(String topic, Random random) {
        this.topic = topic;
        this.random = random;
    }

    int qos() {
        return 1 + random.nextInt(2);
    }

    int oneOf(int... values) {
        return values[random.nextInt(values.length)];
    }

    Script add(ScenarioStep step) {
        steps.add(step);
        return this;
    }

    Script maybe(UnaryOperator<Script> more) {
        return random.nextBoolean() ? more.apply(this) : this;
    }

    Script either(UnaryOperator<Script> one, UnaryOperator<Script> other) {
        return (random.nextBoolean() ? one : other).apply(this);
    }

    Script times(int count, UnaryOperator<Script> more) {
        return count == 0 ? this : more.apply(this).times(count - 1, more);
    }

    /** Gives the last step an option. */
    Script with(Option option, int value) {
        return change(step -> step.with(option, value));
    }

    Script with(Option option) {
        return with(option, 1);
    }

    /** Makes the last step another client's. */
    Script by(String client) {
        return change(step -> step.by(client));
    }

    /** Moves the last step to a topic below its own. */
    Script below(String ending) {
        return change(step -> step.renamed(name -> name + ending));
    }

    private Script change(UnaryOperator<ScenarioStep> change) {
        return add(change.apply(steps.remove(steps.size() - 1)));
    }

    Script connect(String client, boolean keep, @Nullable Will will) {
        return add(new ScenarioStep.Connect(client, !keep, keep, will));
    }

    Script resume() {
        return connect("A", true, null);
    }

    /** A resumes its session, and subscribes. */
    Script listen(int qos) {
        return resume().subscribe(qos);
    }

    /** Connects C with a will. */
    Script testator(boolean keep, boolean retain) {
        return connect("C", keep, new Will(topic, qos(), retain));
    }

    Script act(String client, Deed deed) {
        return add(deed.by(client));
    }

    Script leave() {
        return act("A", random.nextBoolean() ? Deed.DROP : Deed.DISCONNECT);
    }

    Script dieBy(Deed deed) {
        return connect("C", false, new Will(topic, 1, false)).act("C", deed);
    }

    Script pass(int seconds) {
        return add(new ScenarioStep.Wait("A", seconds));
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

    /** A long series is more than the 20 messages that brokers commonly keep in flight. */
    Script series() {
        return publish(qos(), false, oneOf(1, 3, 25));
    }

    Script publish(int qos, boolean retain, int count) {
        return add(new ScenarioStep.Publish("B", topic, qos, retain).sized(count, Message.USUAL_BYTES));
    }

    Script publishBytes(int qos, int bytes) {
        return add(new ScenarioStep.Publish("B", topic, qos, false).sized(1, bytes));
    }
}
