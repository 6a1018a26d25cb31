package org.brokercast.cep.scenario;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/**
 * A scenario, as its file gives it.
 *
 * @param topic the levels before all of its topics
 * @param settle for how long a configuration runs before it is measured, after its nodes have replayed a window of its load. Without it, nothing is replayed, and it runs for a whole window
 */
public record Topology(
        String topic,
        List<Producer> producers,
        List<Operator> operators,
        List<String> sinks,
        List<NodeEntry> nodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Duration settle) {
    static final List<String> BUILT_IN = List.of("long-window", "thesis", "four", "burst");
    public static final double MOST_RATE = 100_000;
    private static final int MOST_PARTS = 256;

    public Topology {
        topic = Objects.requireNonNullElse(topic, "brokercast/cep");
        producers = listed(producers);
        operators = listed(operators);
        sinks = listed(sinks);
        nodes = listed(nodes);
        if (!topic.matches("[^+#\\p{Cntrl}]{1,200}")) {
            throw new InputException("the topic has 1 to 200 characters, and no wildcard.");
        }
        InputException.require(settle == null || !settle.isZero(), "'settle' needs a time above 0, such as 1s.");
        if (operators.isEmpty()) {
            throw new InputException("a scenario needs 'operators', and 'nodes' that run them.");
        }
    }

    /** Sends events to one operator: at {@code rates} by type, or at those that follow from a total {@code rate} and a {@code balance} score. */
    public record Producer(
            String to,
            @Nullable Double rate,
            @Nullable Double balance,
            @Nullable Map<Integer, Double> rates) {
        public Producer {
            to = named(to, "to");
            if ((rate == null) == (rates == null) || (rates != null && balance != null)) {
                throw new InputException(
                        "a producer has either a 'rate', with an optional 'balance', or 'rates' by type, as in {0: 50, 1: 20}.");
            }
            Map<Integer, Double> given = rates == null ? Collections.singletonMap(0, rate) : rates;
            given.values().forEach(Topology::checkRate);
            if (given.keySet().stream().anyMatch(type -> type < 0)) {
                throw new InputException("event types are whole numbers from 0.");
            }
        }

        Map<Integer, Double> perType(Operator operator) {
            return rates != null
                    ? rates
                    : Balance.rates(
                            operator.types(), Objects.requireNonNull(rate), Objects.requireNonNullElse(balance, 1.0));
        }
    }

    /** Reads a file, or a built-in scenario by its name, and refuses one whose parts do not fit together. */
    public static Topology read(String name) {
        if (BUILT_IN.contains(name)) {
            return Documents.readYamlResource(Topology.class, name + ".yaml", Topology.class);
        }
        Path file = Path.of(name);
        Topology topology = Documents.readYaml(file, Topology.class);
        new GraphValidation(topology, pointer -> Documents.place(file, pointer)).check();
        return topology;
    }

    public static void checkRate(@Nullable Double rate) {
        if (rate == null || !(rate >= 0 && rate <= MOST_RATE)) {
            throw new InputException(
                    "a rate is a number of events a second, from 0 to " + Units.plain(MOST_RATE) + ".");
        }
    }

    static <T> List<T> listed(@Nullable List<T> parts) {
        if (parts != null && (parts.size() > MOST_PARTS || parts.stream().anyMatch(Objects::isNull))) {
            throw new InputException("a list has at most " + MOST_PARTS + " entries, and no empty one.");
        }
        return parts == null ? List.of() : List.copyOf(parts);
    }

    /** A name becomes a topic level, a part of a file name and a column's title. */
    static String named(@Nullable String name, String key) {
        if (name == null || !name.matches("\\w[\\w-]{0,39}")) {
            throw new InputException("'" + key + "' must be a name of up to 40 letters from A to Z, digits, _ and -.");
        }
        return name;
    }

    public Operator operator(String name) {
        return operators.stream()
                .filter(operator -> operator.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public NodeEntry node(String name) {
        List<String> names = nodes.stream().map(NodeEntry::name).toList();
        if (!names.contains(name)) {
            throw new InputException(
                    "The scenario has no node '" + name + "'. It has " + String.join(", ", names) + ".");
        }
        return nodes.get(names.indexOf(name));
    }

    /** The nodes that are not remote. */
    public List<NodeEntry> localNodes() {
        return nodes.stream().filter(node -> !node.remote()).toList();
    }

    /** The node that experiments are about: that of the first operator. */
    public NodeEntry subject() {
        return nodes.stream()
                .filter(node -> node.operators().contains(operators.get(0).name()))
                .findFirst()
                .orElseThrow();
    }

    /** A node's operators, in the scenario's order. */
    public List<Operator> operatorsOn(NodeEntry node) {
        return operators.stream()
                .filter(operator -> node.operators().contains(operator.name()))
                .toList();
    }

    /** What the producers send: by operator, then by type. The map is the caller's own. */
    public Map<String, Map<Integer, Double>> loads() {
        Map<String, Map<Integer, Double>> loads = new TreeMap<>();
        for (Producer producer : producers) {
            Map<Integer, Double> load = loads.computeIfAbsent(producer.to(), name -> new TreeMap<>());
            producer.perType(operator(producer.to())).forEach((type, rate) -> load.merge(type, rate, Double::sum));
        }
        return loads;
    }

    /** With every node under one cap. */
    public Topology capped(Cap cap) {
        return new Topology(
                topic,
                producers,
                operators,
                sinks,
                nodes.stream()
                        .map(node -> new NodeEntry(
                                node.name(), node.operators(), cap, node.delay(), node.within(), node.remote()))
                        .toList(),
                settle);
    }
}
