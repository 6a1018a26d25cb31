package org.brokercast.check.play;

import static org.brokercast.check.scenario.TopicNames.ROOT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.check.scenario.Capability;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Publish;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.engine.Bench;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.Protocol;

/**
 * Finds a broker's limits. MQTT 3.1.1 has no way to declare one, and MQTT 5 declares only some, so each is tried out. A
 * trial shows a limit if the broker turns it down twice, and takes the same steps on a plain topic.
 */
final class LimitProbe {

    /** Room in a packet for its header, and for a topic with the longest prefix. */
    private static final int PACKET_OVERHEAD_BYTES = 1200;

    private final BrokerUnderCheck broker;
    private final Protocol protocol;
    private final Set<ScenarioFeature> lacking = EnumSet.noneOf(ScenarioFeature.class);

    /** The QoS of the trials. It is 1 where that is allowed, so that the broker has to answer. */
    private int qos;

    LimitProbe(BrokerUnderCheck broker, Protocol protocol) {
        this.broker = broker;
        this.protocol = protocol;
    }

    /** Tries out the options of the given areas too. */
    BrokerLimits run(int askedQos, Set<Area> areas) {
        Bench bench = broker.bench();
        Limits declared =
                bench.dialer().limits(protocol, broker.within(bench.settings().deadline()));
        int mostQos = Math.min(askedQos, declared.maximumQos());
        while (mostQos > 0 && refusesQos(mostQos)) {
            mostQos--;
        }
        qos = Math.min(1, mostQos);
        lack(ScenarioFeature.QOS_2, mostQos < 2);
        lack(ScenarioFeature.QOS_1, mostQos < 1);
        boolean retains = declared.retains() && !limited(this::turnedDown, new Publish("A", ROOT, qos, true));
        lack(ScenarioFeature.RETAINED, !retains);
        Predicate<String> refusesFilter = ending -> limited(this::turnedDown, subscribe(ROOT + ending));
        lack(
                ScenarioFeature.WILDCARDS,
                !declared.wildcards() || Stream.of("/+", "/#").allMatch(refusesFilter));
        // Below a prefix no topic begins with $.
        lack(ScenarioFeature.DOLLAR_TOPICS, !broker.topicPrefix().isEmpty() || refusesDollars());

        tryLevel(ScenarioFeature.SPACES, "/a b");
        tryLevel(ScenarioFeature.DOTS, "/a.");
        tryLevel(ScenarioFeature.STARS, "/*");
        tryLevel(ScenarioFeature.INNER_DOLLARS, "/$a");
        tryLevel(ScenarioFeature.NON_ASCII, "/ä€");
        tryLevel(ScenarioFeature.EMPTY_LEVELS, "//");
        Set<Capability> all = new LinkedHashSet<>(lacking);
        Arrays.stream(Option.values())
                .filter(option -> areas.contains(option.rule().area()) && option.existsIn(protocol) && refuses(option))
                .forEach(all::add);
        return new BrokerLimits(all, mostLevels(), mostBytes(declared), declared.receiveMaximum());
    }

    private boolean refusesDollars() {
        String topic = "$" + ROOT;
        ScenarioStep connect = new Connect("A", true, false, new ScenarioStep.Will(topic, 0, false));
        return limited(
                result -> turnedDown(result) || result.breaks(Rule.ANSWER), connect, subscribe(topic), publish(topic));
    }

    /** An option is lacking if the CONNACK rules it out, or if a packet that uses it gets a refusal. */
    private boolean refuses(Option option) {
        int value = option == Option.KEEP_ALIVE ? option.least : option.most;
        ScenarioStep connect = new Connect("A", true, true, new ScenarioStep.Will(ROOT, 0, false));
        ScenarioStep[] trial = Stream.of(connect, subscribe(ROOT), publish(ROOT), ScenarioStep.Deed.DISCONNECT.by("A"))
                .map(step -> step.with(option, value))
                .toArray(ScenarioStep[]::new);
        return limited(result -> result.refusal().isPresent(), trial);
    }

    /** The standard allows each of these levels in a topic, so only an outspoken refusal makes one a limit. */
    private void tryLevel(ScenarioFeature feature, String level) {
        String topic = ROOT + level;
        lack(feature, limited(result -> result.refusal().isPresent(), subscribe(topic), publish(topic)));
    }

    private void lack(ScenarioFeature feature, boolean lacks) {
        if (lacks) {
            lacking.add(feature);
        }
    }

    /** A broker that grants a QoS to a subscriber, and hangs up on a publisher who uses it, has a fault and no limit. */
    private boolean refusesQos(int level) {
        return limited(
                result -> result.refusal().isPresent()
                        || (turnedDown(result) && result.seen().containsKey(Seen.LOWER_GRANT)),
                new ScenarioStep.Subscribe("A", ROOT + "/other", level),
                new Publish("A", ROOT, level, false));
    }

    private int mostLevels() {
        int allowed = 2;
        int refused = BrokerLimits.MOST_LEVELS + 1;
        for (int levels = refused - 1; levels > allowed; levels = (allowed + refused) / 2) {
            String topic = ROOT + "/a".repeat(levels - 2);
            if (limited(this::turnedDown, subscribe(topic), publish(topic))) {
                refused = levels;
            } else {
                allowed = levels;
            }
        }
        return allowed;
    }

    /** MQTT 3.1.1 cannot refuse a message, so a broker may acknowledge one that is too large and drop it. */
    private int mostBytes(Limits declared) {
        int room = Math.max(Message.USUAL_BYTES, declared.maximumPacketBytes() - PACKET_OVERHEAD_BYTES);
        for (int size : List.of(70_000, 20_000, 300)) {
            int bytes = Math.min(size, room);
            // The padding stands for the longest topic of a scenario.
            String topic = "b" + "c".repeat(80) + "/" + TopicNames.RUN;
            if (!limited(
                    result -> turnedDown(result) || result.breaks(Rule.DELIVERY),
                    subscribe(topic),
                    publish(topic).sized(1, bytes))) {
                return bytes == 70_000 ? Publish.MOST_BYTES : bytes;
            }
        }
        return Message.USUAL_BYTES;
    }

    private boolean turnedDown(PlayResult result) {
        return result.refusal().isPresent() || result.breaks(Rule.CONNECTION);
    }

    private boolean limited(Predicate<PlayResult> refused, ScenarioStep... trial) {
        return refused.test(play(trial))
                && !refused.test(play(subscribe(ROOT), publish(ROOT)))
                && refused.test(play(trial));
    }

    private PlayResult play(ScenarioStep... steps) {
        List<ScenarioStep> all = new ArrayList<>(List.of(steps));
        if (!(steps[0] instanceof Connect)) {
            all.add(0, Connect.fresh("A"));
        }
        return broker.play(
                new Scenario(protocol, all), broker.pace().quick(Set.of(), false), EnumSet.allOf(Rule.class));
    }

    private ScenarioStep subscribe(String filter) {
        return new ScenarioStep.Subscribe("A", filter, qos);
    }

    private Publish publish(String topic) {
        return new Publish("A", topic, qos, false);
    }
}
