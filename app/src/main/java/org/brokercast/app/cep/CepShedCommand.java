package org.brokercast.app.cep;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.brokercast.app.console.Subcommand;
import org.brokercast.cep.experiment.Burst;
import org.brokercast.cep.experiment.Design;
import org.brokercast.cep.experiment.Equipment;
import org.brokercast.cep.experiment.Rig;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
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
            description = "A new or empty folder for the model, the report and the events.")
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
            Documents.write(folder.resolve(Burst.Result.FILE), result);
        }
        return console.deliver(ShedReport.of(result, folder), options.common.json, folder);
    }
}
