package org.brokercast.cep.experiment;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.brokercast.bench.Bench;
import org.brokercast.cep.node.Shedding;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.model.Countdown;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** The folder of an experiment: its design, and two files for each configuration that has been run. */
public record Experiment(Path folder, Design design) {
    public static final int MOST_REPEATS = 100;

    private static final String FILE = "experiment.json";
    private static final String MEASUREMENTS = "measurements";
    /** The two cuts, and writing the files. */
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
        if (!isIn(folder) || !Files.exists(folder.resolve(MEASUREMENTS))) {
            Documents.write(folder.resolve(FILE), design);
        }
        JsonNode stored = Documents.toTree(open(folder).design);
        List<String> changed = Documents.toTree(design).properties().stream()
                .filter(part -> !part.getValue().equals(stored.get(part.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        if (!changed.isEmpty()) {
            throw new InputException(folder + " holds an experiment that differs in " + String.join(", ", changed)
                    + ", so it cannot be resumed. Undo the change, or choose another --out.");
        }
        return new Experiment(folder, design);
    }

    private Path fileOf(Turn turn) {
        return folder.resolve(MEASUREMENTS).resolve(turn.name() + ".json");
    }

    /** Runs what is still missing, in a random order, so that the machine's drift follows neither rate nor score. */
    public void run(int repeats, @Nullable NodeModel model, Supplier<Bench> broker, Progress progress) {
        List<Stretch> configurations = design.configurations();
        List<Turn> turns = new ArrayList<>();
        for (int repeat = 1; repeat <= repeats; repeat++) {
            List<Turn> round = new ArrayList<>(turns(repeat, configurations.size()));
            Collections.shuffle(round, new Random(design.seed() + repeat));
            round.stream().filter(turn -> !Files.exists(fileOf(turn))).forEach(turns::add);
        }
        if (turns.isEmpty()) {
            return;
        }
        Duration each =
                design.settling().plus(design.duration()).plus(Capture.DRAIN).plus(OVERHEAD);
        progress.note("Running " + Units.counted(turns.size(), "configuration") + " on " + design.origin() + ": about "
                + Units.clock(each.multipliedBy(turns.size()).plus(Rig.WARMUP)) + ".");
        try (Bench bench = broker.get();
                Rig rig = Rig.whole(design.scenario(), model, Shedding.NONE, bench, folder)) {
            for (int i = 0; i < turns.size(); i++) {
                Turn turn = turns.get(i);
                Stretch stretch = configurations.get(turn.configuration - 1);
                String activity = "Configuration " + (i + 1) + " of " + turns.size();
                Countdown time = new Countdown(each.multipliedBy(turns.size() - i));
                Documents.write(
                        fileOf(turn),
                        Capture.measure(
                                rig,
                                new Stretch(design.settling(), stretch.loads()),
                                stretch,
                                Shedding.NONE,
                                folder.resolve("events").resolve(turn.name() + ".csv"),
                                () -> progress.update(activity, time.left())));
            }
        }
    }

    private static List<Turn> turns(int repeat, int configurations) {
        return IntStream.rangeClosed(1, configurations)
                .mapToObj(configuration -> new Turn(repeat, configuration))
                .toList();
    }

    /** For each configuration, the repeats that have been run. */
    List<List<Measurement>> measurements() {
        return IntStream.rangeClosed(
                        1, design.rates().size() * design.balances().size())
                .mapToObj(configuration -> IntStream.rangeClosed(1, MOST_REPEATS)
                        .mapToObj(repeat -> fileOf(new Turn(repeat, configuration)))
                        .takeWhile(Files::exists)
                        .map(file -> Documents.readVersioned(
                                file, Measurement.FORMAT, Measurement.VERSION, Measurement.class))
                        .toList())
                .toList();
    }
}
