package org.brokercast.check.generate;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.sessions.JqwikSession;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.engine.mqtt.Protocol;

/** The scenarios of one seed. Each begins with exercises for the rules that lack evidence, and goes on at random. */
public final class ScenarioSource {

    private static final int GENERATOR_SIZE = 1000;

    private final Map<Protocol, RandomGenerator<Scenario>> generators = new EnumMap<>(Protocol.class);
    private final Random random;

    /** The exercises draw apart from the rest, so that the random steps of a seed are the same on every broker. */
    private final Random variations;

    public ScenarioSource(long seed) {
        random = new Random(seed);
        variations = new Random(new SplittableRandom(seed).nextLong());
    }

    public Scenario next(Protocol protocol, List<Exercise> aims) {
        Scenario drawn = inJqwik(() -> generators
                .computeIfAbsent(protocol, key -> ScenarioArbitraries.of(key).generator(GENERATOR_SIZE))
                .next(random)
                .value());
        List<ScenarioStep> steps = new ArrayList<>();
        for (Exercise aim : aims) {
            steps.addAll(aim.steps(variations));
            // Each part starts without a session, so that what it leaves does not fill the broker's queue in the next.
            steps.add(ScenarioStep.Connect.fresh("A"));
            steps.add(ScenarioStep.Deed.DISCONNECT.by("A"));
        }
        steps.addAll(drawn.steps());
        return drawn.with(steps);
    }

    /** Making a generator needs jqwik's context, which a property already has. Drawing needs it only where that makes more. */
    private static <T> T inJqwik(Supplier<T> work) {
        if (JqwikSession.isActive()) {
            return work.get();
        }
        List<T> made = new ArrayList<>();
        JqwikSession.run(() -> made.add(work.get()));
        return made.get(0);
    }
}
