package org.brokercast.engine.cap;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;

/**
 * Keeps a machine's reference speed from run to run, so that a cap means the same in each. One reading is too noisy for that, and a
 * median that followed every reading would creep, so the reference moves only when the median has clearly left it.
 */
public record KeptReferences(Path file) {
    private static final String VARIABLE = "BROKERCAST_SPEED_FILE";
    private static final String FORMAT = "brokercast-speed";
    private static final int VERSION = 1;
    private static final int LEAST_READINGS = 5;
    private static final int MOST_READINGS = 21;
    private static final double LEAST_MOVE = 1.15;

    /** The file's content. */
    record Stored(String format, int version, List<Reference> references) {
        Stored {
            references = List.copyOf(references);
        }
    }

    /**
     * One machine's reference.
     *
     * @param readingsMicros the canary's cost at the start of each of the latest runs
     */
    record Reference(String machine, double referenceMicros, List<Double> readingsMicros) {
        Reference {
            Objects.requireNonNull(machine);
            readingsMicros = List.copyOf(readingsMicros);
            Stream.concat(Stream.of(referenceMicros), readingsMicros.stream()).forEach(SpeedControl::checkReference);
        }

        Reference with(double reading) {
            List<Double> latest = Stream.concat(readingsMicros.stream(), Stream.of(reading))
                    .skip(Math.max(0, readingsMicros.size() + 1 - MOST_READINGS))
                    .toList();
            double median = Percentiles.estimate(
                    latest.stream().mapToDouble(Double::doubleValue).toArray(), 50);
            boolean moved = latest.size() >= LEAST_READINGS
                    && Math.max(median / referenceMicros, referenceMicros / median) > LEAST_MOVE;
            return new Reference(machine, moved ? Math.rint(10 * median) / 10 : referenceMicros, latest);
        }
    }

    /** The user's own file. Nothing where they have turned it off. */
    public static Optional<KeptReferences> of(Map<String, String> environment) {
        Optional<Path> state = Optional.ofNullable(environment.get("XDG_STATE_HOME"))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .or(() -> Optional.ofNullable(environment.get("HOME")).map(home -> Path.of(home, ".local", "state")));
        return Optional.ofNullable(environment.get(VARIABLE))
                .or(() -> state.map(
                        folder -> folder.resolve("brokercast/speed.json").toString()))
                .filter(name -> !name.isEmpty() && !name.equals("none"))
                .map(name -> new KeptReferences(Path.of(name)));
    }

    /** Adds a reading, and returns the reference for this run. A file that cannot be used stays as it is, and the reading serves. */
    public double learn(Setup.Machine machine, double reading, Progress progress) {
        try {
            synchronized (KeptReferences.class) {
                return update(machine.hardware(), reading, progress);
            }
        } catch (InputException | MachineException e) {
            progress.remark(
                    "This run's cap counts at the machine's present speed, and may differ from that of other runs, since its usual speed cannot be kept. "
                            + e.getMessage() + " Remove the file, or name another in " + VARIABLE + ".");
            return reading;
        }
    }

    /** The reference that earlier runs kept, if they did and the file can be read. */
    public Optional<Double> kept(Setup.Machine machine) {
        try {
            return find(read(), machine.hardware()).map(Reference::referenceMicros);
        } catch (InputException unusable) {
            return Optional.empty();
        }
    }

    private List<Reference> read() {
        return Files.exists(file) ? Documents.readVersioned(file, FORMAT, VERSION, Stored.class).references : List.of();
    }

    private static Optional<Reference> find(List<Reference> all, String machine) {
        return all.stream().filter(each -> each.machine.equals(machine)).findFirst();
    }

    private double update(String machine, double reading, Progress progress) {
        List<Reference> all = new ArrayList<>(read());
        Optional<Reference> known = find(all, machine);
        boolean otherMachine = known.isEmpty() && !all.isEmpty();
        Reference before = known.orElse(new Reference(machine, reading, List.of()));
        Reference now = before.with(reading);
        all.remove(before);
        all.add(now);
        Documents.write(file, new Stored(FORMAT, VERSION, all));
        if (otherMachine) {
            progress.remark("The machine has changed since the last run, and is now " + machine
                    + ". A cap counts at this one's speed, so results do not compare with earlier ones.");
        }
        if (now.referenceMicros != before.referenceMicros) {
            progress.remark(Units.format(
                    "Over the last %d runs, work on this machine took %.2f times as long as at its reference speed, so a cap now counts at that speed. To compare with earlier runs, add %s.",
                    now.readingsMicros.size(),
                    now.referenceMicros / before.referenceMicros,
                    Setting.REFERENCE.at(Units.plain(before.referenceMicros))));
        }
        return now.referenceMicros;
    }
}
