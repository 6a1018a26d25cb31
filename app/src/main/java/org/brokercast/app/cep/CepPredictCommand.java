package org.brokercast.app.cep;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.cep.pattern.EventPattern;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "predict",
        description =
                "Predicts the processing time and latency of each operator on a node, from the arrival rates of all of them.",
        footer = "  brokercast cep predict interference/model.json 900,50,50 17,17,17")
final class CepPredictCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "MODEL",
            description = "The model.json of 'cep run' or 'cep shed', or its folder.")
    Path model;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "RATES",
            description =
                    "For each operator, in the scenario's order: the events a second of each of its types, in rising order of type. Further operators have the last one's patterns.")
    List<String> operators;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        NodeModel node = NodeModel.read(model);
        List<Demand> demands = IntStream.range(0, operators.size())
                .mapToObj(i ->
                        demand(node.operators().get(Math.min(i, node.operators().size() - 1)), operators.get(i)))
                .toList();
        List<String> unseen = node.unseen(demands);
        if (!unseen.isEmpty()) {
            console.warn("This lies outside what was measured, in " + String.join(", ", unseen)
                    + ". Measure such loads with 'cep run --plan mixed'.");
        }
        List<NodeModel.Times> times = node.predict(demands);
        Table table = new Table("operator", "events/s", "processing ms", "latency ms", "p95 ms");
        for (int i = 0; i < times.size(); i++) {
            NodeModel.Times one = times.get(i);
            table.add(
                    i + 1,
                    Units.plain(demands.get(i).rate()),
                    Units.brief(one.processingMs()),
                    Units.brief(one.latencyMs()),
                    Units.brief(one.p95Ms()));
        }
        int slowest = IntStream.range(0, times.size())
                .boxed()
                .max(Comparator.comparingDouble(i -> times.get(i).latencyMs()))
                .orElseThrow();
        PlainAnswer answer = new PlainAnswer(
                "Operator " + (slowest + 1) + " is the slowest: an event takes about "
                        + Units.brief(times.get(slowest).latencyMs()) + " ms there, waiting included.",
                "This is a prediction for " + node.origin()
                        + (unseen.isEmpty() ? "." : ", and lies outside what was measured."),
                "to see how well the model fits, run: brokercast report "
                        + PlainAnswer.word(
                                Files.isDirectory(model)
                                        ? model
                                        : Objects.requireNonNullElse(model.getParent(), Path.of("."))));
        return console.deliver(Report.of(answer, Map.of("operators", times)).with(Section.plain(table)), json);
    }

    private static Demand demand(List<EventPattern> patterns, String text) {
        List<Integer> types = patterns.stream()
                .flatMap(pattern -> pattern.types().stream())
                .distinct()
                .sorted()
                .toList();
        List<String> numbers = List.of(text.split(",", -1));
        if (numbers.size() != types.size()
                || !numbers.stream().allMatch(number -> number.strip().matches("\\d*\\.?\\d+"))) {
            throw new InputException("'" + text + "' must be " + Units.counted(types.size(), "rate")
                    + " with commas between them, for the types " + types + ".");
        }
        Map<Integer, Double> rates = new TreeMap<>();
        IntStream.range(0, types.size()).forEach(i -> rates.put(types.get(i), Double.valueOf(numbers.get(i))));
        rates.values().forEach(Topology::checkRate);
        return new Demand(patterns, rates);
    }
}
