package org.brokercast.cep.experiment;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.brokercast.cep.node.Shedding;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.engine.Bench;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/** Finds a node's capacity, learns its model, and holds the model's shedder against random ones in a burst of twice that load. */
public final class Burst {
    private static final double FIRST_RATE = 250;
    private static final double RAMP = 1.5;
    private static final int BISECTIONS = 3;
    private static final List<Double> TRAINING_LOADS = List.of(0.5, 0.8, 1.1, 1.5, 2.0);
    private static final int TRAINING_SCORES = 5;
    private static final double CALM_LOAD = 0.5;
    private static final double BURST_LOAD = 2;
    private static final int KEEP_STEPS = 20;

    private final Design design;
    private final Operator first;
    private final double score;
    private final double withinMs;
    private final Path folder;
    private final Progress progress;
    private final List<NodeModel.Example> examples = new ArrayList<>();
    private final Countdown time;
    private int runs;

    /**
     * One burst.
     *
     * @param keep the share that random shedding kept; none for the model's shedder
     * @param p95Ms of the slowest operator
     * @param held whether that is within the bound, with no full queue
     */
    public record Trial(@Nullable Double keep, double shedShare, double p95Ms, boolean held, long complexEvents) {}

    /** The random trials run from no shedding down to the mildest that held the bound. */
    public record Result(
            String format,
            int version,
            Design design,
            double withinMs,
            double capacity,
            Trial model,
            List<Trial> random) {

        public static final String FILE = "shedding.json";
        private static final String FORMAT = "brokercast-cep-shedding";
        private static final int VERSION = 1;

        public Result {
            Objects.requireNonNull(model);
            random = List.copyOf(random);
        }

        public static Result read(Path folder) {
            return Documents.readVersioned(folder.resolve(FILE), FORMAT, VERSION, Result.class);
        }
    }

    /** The first operator's producers give the burst its balance score. */
    public Burst(Design design, Duration within, Path folder, Progress progress) {
        this.design = design;
        this.first = design.subjects().get(0);
        this.score = Balance.score(first.types(), design.scenario().loads().getOrDefault(first.name(), Map.of()));
        this.withinMs = Units.toMs(within);
        this.folder = folder;
        this.progress = progress;
        this.time = new Countdown(design.settling()
                .plus(design.duration())
                .multipliedBy(3L * KEEP_STEPS + (long) TRAINING_LOADS.size() * TRAINING_SCORES));
        if (score == 0 || design.scenario().subject().remote()) {
            throw new InputException(
                    "Operator " + first.name()
                            + " needs producers of all its types, which give the burst its mix, and a node that is not remote.");
        }
    }

    /** {@code wanted} applies to the nodes' caps. */
    public Result run(Bench bench, SpeedControl wanted) {
        double capacity;
        SpeedControl speed;
        try (Rig rig = Rig.whole(design.scenario(), null, Shedding.NONE, wanted, bench, folder)) {
            speed = rig.speed();
            capacity = capacity(rig);
            for (double load : TRAINING_LOADS) {
                for (int i = 0; i < TRAINING_SCORES; i++) {
                    // Most of a score's effect lies near 1.
                    double balance = Math.max(1, Math.pow(score, Math.pow(i / (TRAINING_SCORES - 1.0), 2)));
                    steady(rig, load * capacity, balance, "Measuring for the model");
                }
            }
        }
        NodeModel model = NodeModel.fit(examples, design.origin(), design.seed());
        Documents.write(folder.resolve(NodeModel.FILE), model);
        Shedding modelled = new Shedding(1, withinMs);
        try (Rig rig = Rig.whole(design.scenario(), model, modelled, speed, bench, folder)) {
            List<Trial> random = new ArrayList<>();
            for (int step = KEEP_STEPS; step > 0 && random.stream().noneMatch(Trial::held); step--) {
                random.add(burst(rig, capacity, new Shedding((double) step / KEEP_STEPS, 0)));
            }
            return new Result(
                    Result.FORMAT, Result.VERSION, design, withinMs, capacity, burst(rig, capacity, modelled), random);
        }
    }

    /** The highest steady rate at which the bound holds without shedding. */
    private double capacity(Rig rig) {
        String activity = "Finding the node's capacity";
        double low = 0;
        double high = FIRST_RATE;
        for (; steady(rig, high, score, activity); high *= RAMP) {
            low = high;
            if (high * RAMP * BURST_LOAD > Topology.MOST_RATE) {
                throw new InputException("The node holds the bound at " + Units.brief(high)
                        + " events a second, so there is nothing to shed. Lower its cap or " + Setting.WITHIN + ".");
            }
        }
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (low + high) / 2;
            boolean held = steady(rig, middle, score, activity);
            low = held ? middle : low;
            high = held ? high : middle;
        }
        if (low == 0) {
            throw new InputException("The node misses the bound even at " + Units.brief(high)
                    + " events a second. Raise its cap or " + Setting.WITHIN + ".");
        }
        return low;
    }

    private boolean steady(Rig rig, double rate, double balance, String activity) {
        LoadPhase settling = phase(design.settling(), rate, balance);
        Measurement run = measure(rig, settling, phase(design.duration(), rate, balance), Shedding.NONE, activity);
        examples.add(run.example(design.subjects()));
        return trial(run, Shedding.NONE).held;
    }

    private Trial burst(Rig rig, double capacity, Shedding shedding) {
        LoadPhase calm = phase(design.settling(), CALM_LOAD * capacity, score);
        LoadPhase burst =
                phase(design.duration().plus(design.settling()).multipliedBy(2), BURST_LOAD * capacity, score);
        return trial(measure(rig, calm, burst, shedding, "Running bursts"), shedding);
    }

    private LoadPhase phase(Duration length, double rate, double balance) {
        Map<String, Map<Integer, Double>> loads = design.scenario().loads();
        loads.put(first.name(), Design.load(first, rate, balance));
        return new LoadPhase(length, loads);
    }

    private Measurement measure(Rig rig, LoadPhase before, LoadPhase measured, Shedding shedding, String activity) {
        Path log = folder.resolve("events").resolve(Units.format("run-%03d.csv", ++runs));
        Runnable tell = () -> progress.update(activity, time.left());
        return ConfigurationRun.measure(rig, before, measured, shedding, log, tell);
    }

    private Trial trial(Measurement run, Shedding shedding) {
        List<Observed> seen = design.subjects().stream().map(run::of).toList();
        double offered =
                run.seconds() * seen.stream().mapToDouble(Observed::rate).sum();
        ToLongFunction<ToLongFunction<Observed>> sum =
                count -> seen.stream().mapToLong(count).sum();
        double p95Ms = seen.stream().mapToDouble(Observed::p95Ms).max().orElseThrow();
        if (sum.applyAsLong(Observed::lost) > 0) {
            progress.warn("Events were lost on the way to the node. Such a run does not count as holding the bound.");
        }
        return new Trial(
                shedding.withinMs() > 0 ? null : shedding.keep(),
                sum.applyAsLong(one -> one.count(Trace.Fate.SHED)) / Math.max(1, offered),
                p95Ms,
                p95Ms <= withinMs && sum.applyAsLong(one -> one.count(Trace.Fate.OVERFLOW) + one.lost()) == 0,
                sum.applyAsLong(Observed::complexEvents));
    }
}
