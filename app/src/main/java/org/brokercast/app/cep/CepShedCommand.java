package org.brokercast.app.cep;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.cep.experiment.Burst;
import org.brokercast.cep.experiment.Design;
import org.brokercast.cep.experiment.Equipment;
import org.brokercast.cep.experiment.Rig;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "shed",
        description =
                "Learns a node's model, and compares its shedder with random shedding in a burst of twice the node's capacity. Exits 1 where it misses the bound.",
        footer = "  brokercast cep shed --within 250ms --out shedding")
final class CepShedCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SCENARIO",
            description = "A YAML file whose first operator has producers (default: the built-in burst).")
    String scenario = "burst";

    @Option(
            names = "--within",
            paramLabel = "TIME",
            description = "The bound on each operator's p95 latency (default: 250ms).")
    Duration within = Duration.ofMillis(250);

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description =
                    "How long each steady load is measured (default: 3s). A burst lasts twice that and the window.")
    Duration duration = Duration.ofSeconds(3);

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the model, the result and the events.")
    @Nullable
    Path out;

    @Mixin
    CepOptions options;

    @Override
    public Integer call() {
        Topology topology = options.scenario(scenario, console);
        Path folder = console.destinations.folderOrDated(out, "shed");
        Supplier<Bench> broker = options.bench(folder, console);
        String phrase = options.brokerPhrase(console);
        Design design = Design.of(
                topology, Design.Plan.GRID, List.of(0.0), List.of(1.0), duration, phrase, options.common.seed);
        Equipment equipment = Equipment.of(options.target(console), null, console);
        Burst burst = new Burst(design.on(equipment), within, folder, console);
        if (topology.nodes().stream().anyMatch(node -> node.within() != null)) {
            throw new InputException(
                    "'cep shed' measures the nodes without shedding first. Take 'within' out of the scenario, and give --within.");
        }
        Rig.tryOut(topology.localNodes(), false);
        Burst.Result result;
        try (Bench bench = broker.get()) {
            result = burst.run(bench, options.nodeSpeed(true));
            Documents.write(folder.resolve("shedding.json"), result);
        }
        Table table = new Table("shedder", "shed", "p95 ms", "bound", "complex events");
        Stream.concat(result.random().stream(), Stream.of(result.model()))
                .forEach(trial -> table.add(
                        trial.keep() == null
                                ? "model"
                                : trial.keep() == 1 ? "none" : "random, keep " + Units.plain(trial.keep()),
                        Units.format("%.0f %%", 100 * trial.shedShare()),
                        Units.brief(trial.p95Ms()),
                        trial.held() ? "held" : "missed",
                        trial.complexEvents()));
        PlainAnswer answer = new PlainAnswer(
                Units.format(
                        "The node keeps 95 %% of its events within %s ms up to %s events a second. In a burst of twice that, the model's shedder %s that bound, and dropped %s of the events.",
                        Units.plain(result.withinMs()),
                        Units.brief(result.capacity()),
                        result.model().held() ? "held" : "missed",
                        Units.percent(result.model().shedShare())),
                "Each shedder met one burst. The results are in " + folder + ".",
                "give a node the key 'within', and run: brokercast cep node SCENARIO NODE --model "
                        + PlainAnswer.word(folder));
        Report report = Report.of(answer, result)
                .with(new Section("In a burst of twice the node's capacity", List.of(), table))
                .ruled(List.of(Ruling.of(
                        "the model's shedder",
                        "holds the bound",
                        result.model().held() ? Verdict.HOLDS : Verdict.FAILS,
                        answer.answer(),
                        0)));
        return console.deliver(report, options.common.json);
    }
}
