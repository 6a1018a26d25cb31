package org.brokercast.app.cep;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.cep.experiment.Rig;
import org.brokercast.cep.node.Shedding;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.NodeEntry;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description =
                "Runs one node of a scenario under its cap: for your own topics, or as a remote node of 'cep run'.",
        footer = "  brokercast cep node src/examples/doors.yaml edge --broker mqtt://localhost:1883")
final class CepNodeCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "SCENARIO", description = "A YAML file.")
    String scenario;

    @Parameters(index = "1", paramLabel = "NODE", description = "The node's name.")
    String name;

    @Option(names = "--duration", paramLabel = "TIME", description = "When to stop (default: at Ctrl-C).")
    Duration duration = Duration.ofDays(3650);

    @Option(
            names = "--model",
            paramLabel = "FILE",
            description = "The model, for a node that sheds to stay 'within' a bound.")
    @Nullable
    Path model;

    @Mixin
    CepOptions options;

    @Override
    public Integer call() {
        Topology topology = options.scenario(scenario, console);
        NodeEntry node = topology.node(name);
        NodeModel shedding = model == null ? null : NodeModel.read(model);
        Path folder = console.destinations.scratch("node");
        Supplier<Bench> broker = options.bench(folder, console);
        Rig.tryOut(List.of(node), shedding != null);
        Map<String, Map<String, Long>> counts = new LinkedHashMap<>();
        List<String> columns = Stream.concat(
                        Arrays.stream(Trace.Fate.values()).map(String::valueOf), Stream.of("evicted", "complexEvents"))
                .toList();
        for (String operator : node.operators()) {
            Map<String, Long> row = counts.computeIfAbsent(operator, first -> new LinkedHashMap<>());
            columns.forEach(column -> row.put(column, 0L));
        }
        Rig.Listener tally = (operator, trace) -> Map.of(
                        trace.fate().toString(), 1, "evicted", trace.evicted(), "complexEvents", trace.found())
                .forEach((column, count) ->
                        Objects.requireNonNull(counts.get(operator)).merge(column, (long) count, Long::sum));
        Report.Ending ending = Report.Ending.WHOLE;
        try (Bench bench = broker.get();
                Rig rig = Rig.single(
                        topology, node, shedding, options.nodeSpeed(shedding != null), tally, bench, folder)) {
            console.note("Node " + name + " runs " + node.cpu().phrase() + " on "
                    + bench.broker().endpoint() + ", below the topic "
                    + bench.settings().access().topicPrefix() + topology.topic() + ".");
            try {
                rig.idle(duration);
            } catch (CancellationException e) {
                ending = Report.Ending.INTERRUPTED;
            }
            rig.cut(Shedding.NONE);
        }
        Table table =
                new Table(Stream.concat(Stream.of("operator"), columns.stream()).toList());
        counts.forEach((operator, row) -> table.add(
                Stream.concat(Stream.of(operator), row.values().stream()).toArray()));
        ToLongFunction<String> total = column -> counts.values().stream()
                .mapToLong(row -> row.getOrDefault(column, 0L))
                .sum();
        PlainAnswer answer = new PlainAnswer(
                "Node " + name + " processed " + Units.counted(total.applyAsLong("processed"), "event")
                        + ", and found its patterns "
                        + Units.counted(total.applyAsLong("complexEvents"), "time") + ".",
                "",
                "to measure its latencies, run: brokercast cep run " + PlainAnswer.word(scenario) + " --plan plain");
        return console.deliver(
                Report.of(answer, Map.of("operators", counts))
                        .with(Section.plain(table))
                        .ended(ending),
                options.common.json);
    }
}
