package org.brokercast.bench.junit;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.brokercast.bench.check.Scenario;
import org.brokercast.check.Names;
import org.brokercast.check.Scenarios;
import org.brokercast.check.Sessions;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.session.Session;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.TopicPattern;

/** Arbitraries for jqwik properties about MQTT. */
public final class MqttArbitraries {
    private MqttArbitraries() {}

    /** The sessions of up to three clients, interleaved, for {@link Behaviour#check(Scenario)}; in both protocols. */
    public static Arbitrary<Scenario> scenarios() {
        return Arbitraries.oneOf(Scenarios.of(Protocol.V311), Scenarios.of(Protocol.V5))
                .map(Scenario::new);
    }

    /** One client's operations, as the recorder draws them from the default profile. */
    public static Arbitrary<Session> sessions() {
        return Sessions.of(Profile.DEFAULT.main());
    }

    /** Topic names with empty levels, other letter cases, non-ASCII letters and a leading $. Their second level is {@code own}. */
    public static Arbitrary<String> topics(String own) {
        return Scenarios.topics().map(topic -> topic.replace(Names.RUN, own));
    }

    /** Filters that match a topic of {@link #topics}, or narrowly miss it. They keep its second level. */
    public static Arbitrary<String> filters(String topic) {
        return Scenarios.filters(topic);
    }

    /** Whether the standard says that a filter matches a topic. */
    public static boolean matches(String filter, String topic) {
        return TopicPattern.matches(filter, topic);
    }
}
