package org.brokercast.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.engine.Bench;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.Protocol;

/**
 * Finds a broker's limits. MQTT 3.1.1 has no way to declare one, and MQTT 5 declares only some, so each is tried out. A
 * trial shows a limit if the broker turns it down twice, and takes the same steps on a plain topic.
 */
final class LimitProbe {

    private static final String TOPIC = "bc/" + Names.RUN;
    private static final ScenarioStep CONNECT = new ScenarioStep.Connect("A", true, false, null);
    private static final int USUAL_BYTES = ScenarioStep.Publish.USUAL_BYTES;

    /** Room in a packet for its header, and for a topic with the longest prefix. */
    private static final int PACKET_OVERHEAD_BYTES = 1200;

    private final Stage stage;
    private final Protocol protocol;
    private final Set<ScenarioFeature> lacking = EnumSet.noneOf(ScenarioFeature.class);

    /** The QoS of the trials. It is 1 where that is allowed, so that the broker has to answer. */
    private int qos;

    LimitProbe(Stage stage, Protocol protocol) {
        this.stage = stage;
        this.protocol = protocol;
    }

    /** Tries out the options of the given areas too. */
    BrokerLimits run(int askedQos, Set<Area> areas) {
        Bench bench = stage.bench();
        Limits declared =
                bench.dialer().limits(protocol, stage.within(bench.settings().deadline()));
        int mostQos = Math.min(askedQos, declared.maximumQos());
        while (mostQos > 0 && refusesQos(mostQos)) {
            mostQos--;
        }
        qos = Math.min(1, mostQos);
        lack(ScenarioFeature.QOS_2, mostQos < 2);
        lack(ScenarioFeature.QOS_1, mostQos < 1);
        lack(
                ScenarioFeature.RETAINED,
                !declared.retains() || limited(this::turnedDown, publish(TOPIC, true, USUAL_BYTES)));
        lack(
                ScenarioFeature.WILDCARDS,
                !declared.wildcards()
                        || Stream.of("/+", "/#")
                                .allMatch(ending -> limited(this::turnedDown, subscribe(TOPIC + ending))));
        String dollar = "$" + TOPIC;
        // Below a prefix no topic begins with $.
        lack(
                ScenarioFeature.DOLLAR_TOPICS,
                !bench.settings().access().topicPrefix().isEmpty()
                        || limited(
                                result -> turnedDown(result) || result.breaks(Rule.ANSWER),
                                new ScenarioStep.Connect("A", true, false, new ScenarioStep.Will(dollar, 0, false)),
                                subscribe(dollar),
                                publish(dollar)));

        tryLevel(ScenarioFeature.SPACES, "/a b");
        tryLevel(ScenarioFeature.DOTS, "/a.");
        tryLevel(ScenarioFeature.STARS, "/*");
        tryLevel(ScenarioFeature.INNER_DOLLARS, "/$a");
        tryLevel(ScenarioFeature.NON_ASCII, "/ä€");
        tryLevel(ScenarioFeature.EMPTY_LEVELS, "//");
        Set<Capability> all = new LinkedHashSet<>(lacking);
        Arrays.stream(Option.values())
                .filter(option -> areas.contains(option.rule().area) && option.existsIn(protocol) && refuses(option))
                .forEach(all::add);
        return new BrokerLimits(all, mostLevels(), mostBytes(declared), declared.receiveMaximum());
    }

    /** An option is lacking if the CONNACK rules it out, or if a packet that uses it gets a refusal. */
    private boolean refuses(Option option) {
        ScenarioStep[] trial = Stream.of(
                        new ScenarioStep.Connect("A", true, true, new ScenarioStep.Will(TOPIC, 0, false)),
                        subscribe(TOPIC),
                        publish(TOPIC),
                        new ScenarioStep.Act("A", ScenarioStep.Deed.DISCONNECT))
                .map(step ->
                        step.with(Options.NONE.with(option, option == Option.KEEP_ALIVE ? option.least : option.most)))
                .toArray(ScenarioStep[]::new);
        return limited(PlayResult::refused, trial);
    }

    /** The standard allows each of these levels in a topic, so only an outspoken refusal makes one a limit. */
    private void tryLevel(ScenarioFeature feature, String level) {
        String topic = TOPIC + level;
        lack(feature, limited(result -> result.refusal() != null, subscribe(topic), publish(topic)));
    }

    private void lack(ScenarioFeature feature, boolean lacks) {
        if (lacks) {
            lacking.add(feature);
        }
    }

    /** A broker that grants a QoS to a subscriber, and hangs up on a publisher who uses it, has a fault and no limit. */
    private boolean refusesQos(int level) {
        return limited(
                result -> result.refusal() != null
                        || (turnedDown(result) && result.seen().containsKey(SubscriptionRules.Seen.LOWER_GRANT)),
                new ScenarioStep.Subscribe("A", TOPIC + "/other", level),
                new ScenarioStep.Publish("A", TOPIC, level, false, 1, USUAL_BYTES, false));
    }

    private int mostLevels() {
        int allowed = 2;
        int refused = BrokerLimits.MOST_LEVELS + 1;
        for (int levels = refused - 1; levels > allowed; levels = (allowed + refused) / 2) {
            String topic = TOPIC + "/a".repeat(levels - 2);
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
        int room = Math.max(USUAL_BYTES, declared.maximumPacketBytes() - PACKET_OVERHEAD_BYTES);
        for (int size : List.of(70_000, 20_000, 300)) {
            int bytes = Math.min(size, room);
            // The padding stands for the longest topic of a scenario.
            String topic = "b" + "c".repeat(80) + "/" + Names.RUN;
            if (!limited(
                    result -> turnedDown(result) || result.breaks(Rule.DELIVERY),
                    subscribe(topic),
                    publish(topic, false, bytes))) {
                return bytes == 70_000 ? ScenarioStep.Publish.MOST_BYTES : bytes;
            }
        }
        return USUAL_BYTES;
    }

    private boolean turnedDown(PlayResult result) {
        return result.refusal() != null || result.breaks(Rule.CONNECTION);
    }

    private boolean limited(Predicate<PlayResult> refused, ScenarioStep... trial) {
        return refused.test(play(trial))
                && !refused.test(play(subscribe(TOPIC), publish(TOPIC)))
                && refused.test(play(trial));
    }

    private PlayResult play(ScenarioStep... steps) {
        List<ScenarioStep> all = new ArrayList<>(List.of(steps));
        if (!(steps[0] instanceof ScenarioStep.Connect)) {
            all.add(0, CONNECT);
        }
        return stage.play(new Scenario(protocol, all), stage.pace.quick(Set.of(), false), EnumSet.allOf(Rule.class));
    }

    private ScenarioStep subscribe(String filter) {
        return new ScenarioStep.Subscribe("A", filter, qos);
    }

    private ScenarioStep publish(String topic) {
        return publish(topic, false, USUAL_BYTES);
    }

    private ScenarioStep publish(String topic, boolean retain, int bytes) {
        return new ScenarioStep.Publish("A", topic, qos, retain, 1, bytes, false);
    }
}
