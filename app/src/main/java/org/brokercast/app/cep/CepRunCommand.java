package org.brokercast.app.cep;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.ThousandsCheck;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Design;
import org.brokercast.cep.experiment.Equipment;
import org.brokercast.cep.experiment.Experiment;
import org.brokercast.cep.experiment.Rig;
import org.brokercast.cep.predict.Form;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description =
                "Measures a scenario under many loads, fits the models, and writes a report. With the same --out, it resumes.",
        footer = {
            "  brokercast cep run --out interference",
            "  brokercast cep run four --plan mixed --repeats 2 --broker mosquitto --out four"
        })
final class CepRunCommand extends Subcommand {
    private static final String LONG_WINDOW = "long-window";

    @Parameters(
            arity = "0..1",
            paramLabel = "SCENARIO",
            description = "A YAML file, or long-window (the default), thesis, four or burst.")
    @Nullable
    String scenario;

    @Option(names = "--out", paramLabel = "DIR", description = "A new or empty folder, or one to resume.")
    @Nullable
    Path out;

    @Option(
            names = "--plan",
            paramLabel = "PLAN",
            description =
                    "grid (the default; the thesis's table 4.3), rates (4.1), balances (4.2), mixed (random loads on all operators of the node) or plain (the scenario's producers).")
    Design.Plan plan = Design.Plan.GRID;

    @Option(
            names = "--rates",
            split = ",",
            preprocessor = ThousandsCheck.class,
            paramLabel = "RATE",
            description = "Events a second, in place of the plan's.")
    List<Double> rates = List.of();

    @Option(
            names = "--balances",
            split = ",",
            paramLabel = "SCORE",
            description = "Balance scores, in place of the plan's.")
    List<Double> balances = List.of();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long each configuration is measured (default: 3.5s; the thesis: 200s).")
    Duration duration = Duration.ofMillis(3500);

    @Option(
            names = "--repeats",
            paramLabel = "N",
            description = "Runs of each configuration (default: 1). Two give the R² of one run against another.")
    int repeats = 1;

    @Option(
            names = "--extra-runs",
            paramLabel = "N",
            description =
                    "Further runs of a grid, at the rates where single runs scatter (default: 3 for every 2 configurations of long-window, else 0).")
    @Nullable
    Integer extraRuns;

    @Option(
            names = "--model",
            paramLabel = "FILE",
            description = "The model for nodes that shed to stay 'within' a bound.")
    @Nullable
    Path model;

    @Mixin
    CepOptions options;

    @Override
    public Integer call() {
        if (repeats < 1
                || repeats > Experiment.MOST_REPEATS
                || (plan == Design.Plan.PLAIN && !(rates.isEmpty() && balances.isEmpty()))) {
            throw new InputException("--repeats lies between 1 and " + Experiment.MOST_REPEATS
                    + ", and the plain plan takes no --rates or --balances.");
        }
        console.given().refuse(plan != Design.Plan.GRID, "with another plan than grid", "--extra-runs");
        String name = Objects.requireNonNullElseGet(scenario, this::usualScenario);
        Topology topology = options.scenario(name, console);
        NodeModel shedding = model == null ? null : NodeModel.read(model);
        Design design = Design.of(
                topology, plan, rates, balances, duration, options.brokerPhrase(console), options.common.seed);
        Rig.tryOut(topology.localNodes(), shedding != null);
        Equipment equipment = Equipment.of(options.target(console), shedding, console);
        Path folder = console.destinations.resumable(out, "cep", Experiment::isIn);
        Supplier<Bench> bench = options.bench(folder, console);
        Experiment experiment = Experiment.claim(folder, design.on(equipment));
        experiment.run(repeats, shedding, options.nodeSpeed(shedding != null), bench, console);
        if (plan == Design.Plan.GRID) {
            int more = Objects.requireNonNullElse(extraRuns, name.equals(LONG_WINDOW) ? 3 * design.size() / 2 : 0);
            experiment.repeatUnsteady(repeats, more, shedding, bench, console);
        }
        return console.deliver(
                new CepReport(Analysis.of(experiment, folder, Form.networks(), console)).saved(folder),
                options.common.json,
                folder);
    }

    /** A folder that was begun with the scenario 'thesis' resumes with it. */
    private String usualScenario() {
        List<Operator> begun = out != null && Experiment.isIn(out)
                ? Experiment.open(out).design().scenario().operators()
                : List.of();
        return begun.equals(Topology.read("thesis").operators()) ? "thesis" : LONG_WINDOW;
    }
}
