package org.brokercast.cep.experiment;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.brokercast.cep.node.Shedding;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.engine.Bench;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/** The folder of an experiment: its design, and two files for each configuration that has been run. */
public record Experiment(Path folder, Design design) {
    public static final int MOST_REPEATS = 100;

    private static final int MOST_TRIES = 3;
    private static final String FILE = "experiment.json";
    private static final String MEASUREMENTS = "measurements";
    /** The two cuts and the writing of the files take about this long. */
    private static final Duration OVERHEAD = Duration.ofMillis(130);

    /** One configuration in one repeat, both counted from 1. */
    private record Turn(int repeat, int configuration) {
        String name() {
            return Units.format("configuration-%03d-repeat-%d", configuration, repeat);
        }
    }

    public static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(FILE));
    }

    public static Experiment open(Path folder) {
        return new Experiment(
                folder, Documents.readVersioned(folder.resolve(FILE), Design.FORMAT, Design.VERSION, Design.class));
    }

    /** Starts a new folder, or reopens one that holds the very same design, or no measurement yet. */
    public static Experiment claim(Path folder, Design design) {
        try (WorkFolder work = WorkFolder.lock(folder)) {
            Design earlier = isIn(folder) && Files.exists(folder.resolve(MEASUREMENTS)) ? open(folder).design : null;
            work.claim(FILE, design, "an experiment", design.on(null), earlier == null ? null : earlier.on(null));
            Equipment then = earlier == null ? null : earlier.equipment();
            Equipment now = design.equipment();
            if (then != null && now != null) {
                work.measured(design.broker(), then.brokerFingerprint());
                work.requireSame(design.broker(), now.brokerFingerprint());
                if (!Objects.equals(then.model(), now.model())) {
                    throw new InputException(folder + " was begun with another " + Setting.MODEL
                            + ", so it cannot be resumed. Restore it, or choose another " + Setting.OUT + ".");
                }
            }
            return new Experiment(folder, earlier == null ? design : earlier);
        }
    }

    private Path fileOf(Turn turn) {
        return folder.resolve(MEASUREMENTS).resolve(turn.name() + ".json");
    }

    /** Runs what is still missing, in a random order, so that the machine's drift follows neither rate nor score. {@code speed} applies to the nodes' caps in a new folder. */
    public void run(
            int repeats, @Nullable NodeModel model, SpeedControl speed, Supplier<Bench> broker, Progress progress) {
        runMissing(
                turns(IntStream.rangeClosed(1, design.size()).boxed().toList(), 1, repeats),
                model,
                speed,
                broker,
                progress);
    }

    /** Spends up to so many more runs on the {@link UnsteadyRates} of a grid whose first {@code repeats} are finished. */
    public void repeatUnsteady(
            int repeats, int mostRuns, @Nullable NodeModel model, Supplier<Bench> broker, Progress progress) {
        List<Integer> unsteady = UnsteadyRates.configurations(
                measurements().stream()
                        .mapToDouble(
                                runs -> runs.get(0).of(design.subjects().get(1)).processingMs())
                        .toArray(),
                design.balances().size());
        if (!unsteady.isEmpty() && unsteady.size() <= mostRuns) {
            progress.note("The times scatter where the node's work just fills its cap, so "
                    + Units.counted(unsteady.size(), "configuration") + " there get more runs.");
            runMissing(
                    turns(unsteady, repeats + 1, Math.min(MOST_REPEATS, repeats + mostRuns / unsteady.size())),
                    model,
                    SpeedControl.GOVERNED,
                    broker,
                    progress);
        }
    }

    private List<Turn> turns(List<Integer> configurations, int firstRepeat, int lastRepeat) {
        List<Turn> all = new ArrayList<>();
        for (int repeat = firstRepeat; repeat <= lastRepeat; repeat++) {
            List<Turn> round = new ArrayList<>();
            for (int configuration : configurations) {
                round.add(new Turn(repeat, configuration));
            }
            Collections.shuffle(round, new Random(design.seed() + repeat));
            all.addAll(round);
        }
        return all;
    }

    private void runMissing(
            List<Turn> all, @Nullable NodeModel model, SpeedControl speed, Supplier<Bench> broker, Progress progress) {
        try (WorkFolder work = WorkFolder.lock(folder)) {
            List<Turn> turns = work.remaining(all, turn -> Files.exists(fileOf(turn)), "configurations", progress);
            if (!turns.isEmpty()) {
                if (design.equipment() == null && turns.size() < all.size()) {
                    progress.warn(folder
                            + " holds no fingerprint of its broker, so a change of the broker would go unnoticed.");
                }
                measure(turns, model, speed(speed, progress), broker, progress);
            }
        }
    }

    private void measure(
            List<Turn> turns,
            @Nullable NodeModel model,
            SpeedControl speed,
            Supplier<Bench> broker,
            Progress progress) {
        List<LoadPhase> configurations = design.configurations();
        Duration each = design.settling()
                .plus(design.duration())
                .plus(ConfigurationRun.DRAIN)
                .plus(OVERHEAD);
        progress.note("Running " + Units.counted(turns.size(), "configuration") + " on " + design.origin() + ": about "
                + Units.clock(each.multipliedBy(turns.size()).plus(Rig.WARMUP)) + ".");
        try (Bench bench = broker.get();
                Rig rig = Rig.whole(design.scenario(), model, Shedding.NONE, speed, bench, folder)) {
            for (int i = 0; i < turns.size(); i++) {
                Turn turn = turns.get(i);
                LoadPhase phase = configurations.get(turn.configuration - 1);
                String activity = "Configuration " + (i + 1) + " of " + turns.size();
                Countdown time = new Countdown(each.multipliedBy(turns.size() - i));
                LoadPhase settling = new LoadPhase(design.settling(), phase.loads());
                Path log = folder.resolve("events").resolve(turn.name() + ".csv");
                Runnable tell = () -> progress.update(activity, time.left());
                Measurement run = ConfigurationRun.measure(rig, settling, phase, Shedding.NONE, log, tell);
                for (int tries = 1;
                        tries < MOST_TRIES
                                && run.cutOff()
                                && design.scenario().subject().remote();
                        tries++) {
                    progress.note(
                            activity + " runs again, because events were held up or lost on their way to the node.");
                    run = ConfigurationRun.measure(rig, settling, phase, Shedding.NONE, log, tell);
                }
                Documents.write(fileOf(turn), run);
            }
        }
    }

    /** A resumed experiment goes on at the speed of its first run. */
    private SpeedControl speed(SpeedControl wanted, Progress progress) {
        SpeedControl earlier = measurements().stream()
                .flatMap(List::stream)
                .findFirst()
                .map(run -> Objects.requireNonNullElse(run.speed(), SpeedControl.FIXED))
                .orElse(wanted);
        if (!earlier.honours(wanted)) {
            progress.warn(Setting.FIXED_QUOTA + " and " + Setting.NODE_REFERENCE
                    + " are ignored: the remaining configurations run as the folder's finished ones did.");
        }
        return earlier;
    }

    /** For each configuration, the repeats that have been run. */
    List<List<Measurement>> measurements() {
        return IntStream.rangeClosed(1, design.size())
                .mapToObj(configuration -> IntStream.rangeClosed(1, MOST_REPEATS)
                        .mapToObj(repeat -> fileOf(new Turn(repeat, configuration)))
                        .takeWhile(Files::exists)
                        .map(file -> Documents.readVersioned(
                                file, Measurement.FORMAT, Measurement.VERSION, Measurement.class))
                        .toList())
                .toList();
    }
}
