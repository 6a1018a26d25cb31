package org.brokercast.cep.scenario;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;

/** Checks that a scenario's names are unique and lead somewhere, and that its graph has no cycle. */
final class GraphValidation {
    private final Topology topology;
    private final UnaryOperator<String> place;
    private final List<String> operators;
    private final Set<String> acyclic = new HashSet<>();

    /** {@code place} names the file and line of a JSON pointer. */
    GraphValidation(Topology topology, UnaryOperator<String> place) {
        this.topology = topology;
        this.place = place;
        this.operators = topology.operators().stream().map(Operator::name).toList();
    }

    void check() {
        Set<String> consumers = new HashSet<>();
        each("/operators", operators, (at, name) -> once(consumers, name, at));
        each(
                "/sinks",
                topology.sinks(),
                (at, name) -> once(consumers, placed(at, () -> Topology.named(name, "sinks")), at));
        Set<String> nodes = new HashSet<>();
        Set<String> placed = new HashSet<>();
        each("/nodes", topology.nodes(), (at, node) -> {
            once(nodes, node.name(), at);
            each(at + "/operators", node.operators(), (inner, name) -> {
                known(operators, name, "operator", inner);
                once(placed, name, inner);
            });
        });
        each("/operators", topology.operators(), (at, operator) -> {
            if (!placed.contains(operator.name())) {
                throw refusal(at, "no node runs operator " + operator.name() + ". Add it to a node's 'operators'.");
            }
            each(
                    at + "/inputs",
                    operator.inputs(),
                    (inner, input) -> wanted(operator.name(), input.type(), "type", inner));
            each(
                    at + "/subOperators",
                    operator.subOperators(),
                    (inner, sub) -> each(inner + "/to", sub.to(), (entry, name) -> {
                        known(consumers, name, "operator or sink", entry);
                        wanted(name, sub.emits(), "emits", entry);
                    }));
        });
        each("/producers", topology.producers(), (at, producer) -> {
            known(operators, producer.to(), "operator", at + "/to");
            placed(at, () -> producer.perType(topology.operator(producer.to())));
        });
        operators.forEach(name -> follow(name, new ArrayList<>()));
    }

    private void follow(String name, List<String> path) {
        if (path.contains(name)) {
            throw refusal(
                    "/operators/" + operators.indexOf(path.get(path.size() - 1)),
                    "the operators form a cycle: " + String.join(" > ", path.subList(path.indexOf(name), path.size()))
                            + " > " + name + ". Remove one of these from a 'to'.");
        }
        if (operators.contains(name) && !acyclic.contains(name)) {
            path.add(name);
            topology.operator(name).subOperators().forEach(sub -> sub.to().forEach(next -> follow(next, path)));
            acyclic.add(path.remove(path.size() - 1));
        }
    }

    private static <T> void each(String pointer, List<T> parts, BiConsumer<String, T> check) {
        IntStream.range(0, parts.size()).forEach(i -> check.accept(pointer + "/" + i, parts.get(i)));
    }

    private void once(Set<String> seen, String name, String pointer) {
        if (!seen.add(name)) {
            throw refusal(pointer, "'" + name + "' is given twice. Rename or remove one.");
        }
    }

    private void known(Collection<String> names, String name, String kind, String pointer) {
        if (!names.contains(name)) {
            throw refusal(
                    pointer,
                    "there is no " + kind + " '" + name + "'. Did you mean '" + Documents.nearest(name, names) + "'?");
        }
    }

    private void wanted(String consumer, int type, String key, String pointer) {
        if (operators.contains(consumer) && !topology.operator(consumer).types().contains(type)) {
            throw refusal(
                    pointer,
                    "operator " + consumer + " has no pattern with type " + type + ". Set '" + key
                            + "' to one of its types.");
        }
    }

    private <T> T placed(String pointer, Supplier<T> check) {
        try {
            return check.get();
        } catch (InputException e) {
            throw refusal(pointer, String.valueOf(e.getMessage()));
        }
    }

    private InputException refusal(String pointer, String why) {
        return new InputException(place.apply(pointer) + ": " + why);
    }
}
