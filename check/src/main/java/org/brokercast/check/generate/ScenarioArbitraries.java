package org.brokercast.check.generate;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.engine.mqtt.Protocol;

/** The jqwik arbitraries of scenarios, topics and filters. Each topic and filter has {@code {run}} as its second level. */
public final class ScenarioArbitraries {
    private static final List<String> CLIENTS = List.of("A", "B", "C");
    private static final int LEAST_DRAWS = 8;
    private static final int MOST_DRAWS = 30;

    /** Below the smallest limit on a session's queue that a known broker has by default, which is 100. */
    private static final int MOST_MESSAGES = 60;

    private ScenarioArbitraries() {}

    /** Topics that differ in the ways that matching must tell apart: case, empty levels, depth, and a leading $. */
    public static Arbitrary<String> topics() {
        Arbitrary<String> root = Arbitraries.frequency(Tuple.of(8, "bc"), Tuple.of(1, ""), Tuple.of(1, "$bc"));
        Arbitrary<Integer> depth =
                Arbitraries.frequency(Tuple.of(2, 0), Tuple.of(6, 1), Tuple.of(6, 2), Tuple.of(3, 3), Tuple.of(1, 9));
        return Combinators.combine(root, depth.flatMap(size -> level().list().ofSize(size)))
                .as((first, rest) -> first + "/" + TopicNames.RUN
                        + rest.stream().map(name -> "/" + name).collect(Collectors.joining()));
    }

    private static Arbitrary<String> level() {
        return Arbitraries.of("a", "a", "a", "b", "b", "A", "ab", "", "", "a b", "a.", "*", "$a", "ä€");
    }

    /** Filters that match a topic, or narrowly miss it. */
    public static Arbitrary<String> filters(String topic) {
        return Arbitraries.frequencyOf(Tuple.of(4, Arbitraries.just(topic)), Tuple.of(1, near(topic)))
                .flatMap(base -> {
                    List<String> levels = TopicNames.levels(base);
                    Arbitrary<Integer> kept = Arbitraries.integers().between(2, levels.size());
                    Arbitrary<String> ending = Arbitraries.frequency(
                            Tuple.of(10, ""), Tuple.of(6, "/#"), Tuple.of(1, "/+"), Tuple.of(1, "/+/#"));
                    return Combinators.combine(chance(1, 3).list().ofSize(levels.size()), chance(1, 3), kept, ending)
                            .as((wild, cut, size, end) -> IntStream.range(
                                            0, cut && !end.isEmpty() ? size : levels.size())
                                    .mapToObj(i -> i != 1 && wild.get(i) ? "+" : levels.get(i))
                                    .collect(Collectors.joining("/", "", end)));
                });
    }

    /** The topic with its last level changed or removed, or with one more. */
    private static Arbitrary<String> near(String topic) {
        String parent = TopicNames.levels(topic).size() > 2 ? topic.substring(0, topic.lastIndexOf('/')) : topic;
        String otherCase = parent + StringUtils.swapCase(topic.substring(parent.length()));
        return level().flatMap(name -> Arbitraries.of(topic + "/" + name, parent + "/" + name, parent, otherCase));
    }

    /** Up to three clients on a few related topics and filters, so that they keep meeting. */
    public static Arbitrary<Scenario> of(Protocol protocol) {
        return topics().flatMap(first -> Arbitraries.frequencyOf(Tuple.of(4, near(first)), Tuple.of(1, topics()))
                        .list()
                        .ofMaxSize(2)
                        .map(others ->
                                Stream.concat(Stream.of(first), others.stream()).toList()))
                .flatMap(topics -> Arbitraries.of(topics)
                        .flatMap(ScenarioArbitraries::filters)
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(4)
                        .flatMap(filters -> draws(Arbitraries.of(topics), Arbitraries.of(filters))))
                .map(draws -> new Scenario(protocol, complete(draws)))
                .withoutEdgeCases();
    }

    /** A step, and how its client connects first if it has to. */
    private record Draw(ScenarioStep entrance, ScenarioStep step) {}

    private static Arbitrary<List<Draw>> draws(Arbitrary<String> topic, Arbitrary<String> filter) {
        Arbitrary<Integer> qos = Arbitraries.of(0, 1, 1, 2, 2);
        Arbitrary<ScenarioStep.Will> will =
                Combinators.combine(topic, qos, chance(1, 4)).as(ScenarioStep.Will::new);
        Arbitrary<Connect> connect = Combinators.combine(chance(1, 6), chance(3, 4), will, chance(1, 3))
                .as((clean, keep, left, leaves) -> new Connect("A", clean, keep, leaves ? left : null));
        Arbitrary<Deed> deed =
                Arbitraries.frequency(Tuple.of(3, Deed.DISCONNECT), Tuple.of(3, Deed.DROP), Tuple.of(1, Deed.STALL));
        Arbitrary<ScenarioStep> subscribe =
                Combinators.combine(filter, qos).as((name, wanted) -> new ScenarioStep.Subscribe("A", name, wanted));
        Arbitrary<ScenarioStep> step = Arbitraries.<ScenarioStep>frequencyOf(
                Tuple.of(2, connect.<ScenarioStep>map(takeover -> takeover)),
                Tuple.of(10, subscribe),
                Tuple.of(3, filter.<ScenarioStep>map(name -> new ScenarioStep.Unsubscribe("A", name))),
                Tuple.of(13, publishes(topic, qos)),
                Tuple.of(6, deed.<ScenarioStep>map(done -> done.by("A"))));
        return Combinators.combine(Arbitraries.of(CLIENTS), connect, step)
                .as((client, entrance, next) -> new Draw(entrance.by(client), next.by(client)))
                .list()
                .ofMinSize(LEAST_DRAWS)
                .ofMaxSize(MOST_DRAWS)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    private static Arbitrary<ScenarioStep> publishes(Arbitrary<String> topic, Arbitrary<Integer> qos) {
        // The sizes need one, two and three bytes for a packet's length; the last is beyond 16 bits.
        Arbitrary<Integer> bytes = Arbitraries.frequency(
                Tuple.of(24, Message.USUAL_BYTES),
                Tuple.of(4, 0),
                Tuple.of(2, 300),
                Tuple.of(1, 20_000),
                Tuple.of(1, 70_000));
        Arbitrary<Integer> count = Arbitraries.frequency(Tuple.of(16, 1), Tuple.of(4, 3), Tuple.of(1, 25));
        return Combinators.combine(topic, qos, chance(1, 3), count, bytes, chance(1, 5))
                .as((name, level, retain, many, size, resend) -> new ScenarioStep.Publish("A", name, level, false)
                        .flagged(level, retain || (size == 0 && many == 1), resend)
                        .sized(size == Message.USUAL_BYTES ? many : 1, size));
    }

    private static Arbitrary<Boolean> chance(int times, int outOf) {
        return Arbitraries.frequency(Tuple.of(outOf - times, false), Tuple.of(times, true));
    }

    /** Connects each client before it acts, and brings back at the end those who may have messages waiting. */
    private static List<ScenarioStep> complete(List<Draw> draws) {
        List<ScenarioStep> steps = new ArrayList<>();
        Set<String> attentive = new HashSet<>();
        Set<String> connected = new HashSet<>();
        Set<String> seen = new TreeSet<>();
        int messages = 0;
        for (Draw draw : draws) {
            String client = draw.step.client();
            seen.add(client);
            if (connected.add(client) || draw.step instanceof Connect) {
                steps.add(draw.entrance);
                attentive.add(client);
            }
            if (draw.step instanceof ScenarioStep.Publish publish) {
                messages += publish.count();
                steps.add(messages > MOST_MESSAGES ? publish.sized(1, publish.bytes()) : publish);
            } else if (!(draw.step instanceof Connect)) {
                steps.add(draw.step);
            }
            if (draw.step instanceof ScenarioStep.Act) {
                attentive.remove(client);
                connected.removeIf(name -> name.equals(client) && draw.step.endsConnection());
            }
        }
        seen.removeAll(attentive);
        seen.forEach(client -> steps.add(new Connect(client, false, true, null)));
        return steps;
    }
}
