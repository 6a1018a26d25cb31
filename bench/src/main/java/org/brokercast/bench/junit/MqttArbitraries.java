package org.brokercast.bench.junit;

import java.util.Iterator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import org.brokercast.bench.check.Scenario;
import org.brokercast.check.generate.ScenarioArbitraries;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.lifecycle.Efsm;
import org.brokercast.model.session.Session;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.TopicPattern;

/** Arbitraries for jqwik properties about MQTT. */
public final class MqttArbitraries {
    private static final int RESOLUTION = 1 << 30;

    private MqttArbitraries() {}

    /** The sessions of up to three clients, interleaved, for {@link Behaviour#check(Scenario)}; in both protocols. */
    public static Arbitrary<Scenario> scenarios() {
        return Arbitraries.oneOf(ScenarioArbitraries.of(Protocol.V311), ScenarioArbitraries.of(Protocol.V5))
                .map(Scenario::new);
    }

    /** One client's operations, as the recorder draws them from the default profile. They obey its guards, also when shrunk. */
    public static Arbitrary<Session> sessions() {
        Group group = Profile.DEFAULT.main();
        // jqwik favours small numbers unless told otherwise, which would bend the profile's weights.
        return Arbitraries.integers()
                .between(0, RESOLUTION - 1)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases()
                .list()
                .ofSize(Efsm.DRAWS_PER_STEP * group.length())
                .map(draws -> walk(new Efsm(group), draws.iterator()));
    }

    private static Session walk(Efsm state, Iterator<Integer> draws) {
        return state.walk(() -> draws.next() / (double) RESOLUTION);
    }

    /** Topic names with empty levels, other letter cases, non-ASCII letters and a leading $. Their second level is {@code own}. */
    public static Arbitrary<String> topics(String own) {
        return ScenarioArbitraries.topics().map(topic -> topic.replace(TopicNames.RUN, own));
    }

    /** Filters that match a topic of {@link #topics}, or narrowly miss it. They keep its second level. */
    public static Arbitrary<String> filters(String topic) {
        return ScenarioArbitraries.filters(topic);
    }

    /** Whether the standard says that a filter matches a topic. */
    public static boolean matches(String filter, String topic) {
        return TopicPattern.matches(filter, topic);
    }
}
