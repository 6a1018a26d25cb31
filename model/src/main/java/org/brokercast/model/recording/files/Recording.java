package org.brokercast.model.recording.files;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.brokercast.model.recording.Setup;
import org.jspecify.annotations.Nullable;

/**
 * A recording on disk. Its rows are streamed, so its size does not matter.
 *
 * @param logs where the rows are, if they came without a manifest
 */
public record Recording(
        Path folder, Manifest manifest, @Nullable BareLogs logs) {
    public static final String OPERATIONS_FILE = "operations.csv";
    static final String USAGE_FILE = "usage.csv";

    /** Opens a recording's folder, given itself, one of its files, or the result folder that holds it. */
    public static Recording open(Path path) {
        return find(path)
                .orElseThrow(
                        () -> new InputException(path + " is not a recording. Name a folder that 'record' wrote, with "
                                + Manifest.FILE + " and " + OPERATIONS_FILE + " in it."));
    }

    /** Opens a recording, or else {@link BareLogs}, whose durations are in ticks where a rate is given. */
    public static Recording openAny(Path path, @Nullable Double ticksPerSecond) {
        Optional<Recording> own = find(path);
        own.ifPresent(recording -> BareLogs.refuseTicks(path, ticksPerSecond));
        return own.orElseGet(() -> {
            BareLogs found = new BareLogs(path, ticksPerSecond);
            return new Recording(path, found.manifest(), found);
        });
    }

    private static Optional<Recording> find(Path path) {
        if (!Files.exists(path)) {
            throw new InputException(path + ": no such folder or file. Name a folder that 'record' wrote.");
        }
        Path folder = Files.isDirectory(path) ? path : path.resolveSibling(".").normalize();
        if (Files.isDirectory(path) && Files.exists(folder.resolve("recording").resolve(Manifest.FILE))) {
            folder = folder.resolve("recording");
        }
        Path manifest = folder.resolve(Manifest.FILE);
        boolean otherFile =
                !Files.isDirectory(path) && !path.endsWith(OPERATIONS_FILE) && !path.endsWith(Manifest.FILE);
        return otherFile || !Files.exists(manifest)
                ? Optional.empty()
                : Optional.of(new Recording(
                        folder,
                        Documents.readVersioned(manifest, Manifest.FORMAT, Manifest.VERSION, Manifest.class),
                        null));
    }

    public Setup setup() {
        return manifest.setup();
    }

    /** Reads every row, in the file's order. */
    public void forEachRow(Consumer<Row> action) {
        forEachCost(null, (row, cost) -> action.accept(row));
    }

    /** The same, with the value of the column {@code target} where the operation succeeded, or else the time from its sending to its end. */
    public void forEachCost(@Nullable String target, ObjDoubleConsumer<Row> action) {
        if (logs != null) {
            logs.files.forEach(file -> new RowReader(file, manifest, logs).forEach(target, action));
            return;
        }
        long[] rowsByCase = new long[manifest.cases().size()];
        new RowReader(folder.resolve(OPERATIONS_FILE), manifest, null).forEach(target, (row, cost) -> {
            rowsByCase[row.place().caseId()]++;
            action.accept(row, cost);
        });
        requireAllRows(rowsByCase);
    }

    /** A recording that was cut short may have more rows than its manifest knew of, but never fewer. */
    private void requireAllRows(long[] rowsByCase) {
        long found = Arrays.stream(rowsByCase).sum();
        Long written = manifest.rows();
        Path file = folder.resolve(OPERATIONS_FILE);
        if (written != null && (manifest.complete() ? found != written : found < written)) {
            throw new InputException(file + " has " + found + " rows, and " + written
                    + " were recorded. Restore the whole file. If you changed it on purpose, set \"rows\" in "
                    + Manifest.FILE + " to " + found + ".");
        }
        for (Case each : manifest.cases()) {
            if (written == null && each.result() != null && rowsByCase[each.id()] == 0) {
                throw new InputException(file + " has no row of case " + each.id()
                        + ", so a part of it is missing. Restore the whole file. If you changed it on purpose, add \"rows\": "
                        + found + " to " + Manifest.FILE + ".");
            }
        }
    }

    /** The broker's total CPU time at each reading, both in ms. Empty where it could not be seen. */
    public NavigableMap<Double, Double> cpuMsByTime() {
        CsvLines csv = new CsvLines(folder.resolve(USAGE_FILE), "Time", "CpuMs");
        NavigableMap<Double, Double> readings = new TreeMap<>();
        int[] at = new int[2];
        Runnable findColumns = () -> Arrays.setAll(at, i -> csv.require(i == 0 ? "Time" : "CpuMs"));
        csv.forEachLine(!manifest.complete(), findColumns, () -> readings.put(csv.number(at[0]), csv.number(at[1])));
        return readings;
    }

    /** Scores each case that ran to its end. Logs do not say how their clients behaved, so they have none. */
    public List<Observation> observations() {
        if (logs != null) {
            return List.of();
        }
        List<Score> scores =
                manifest.cases().stream().map(c -> new Score(c.roster())).toList();
        forEachRow(row -> scores.get(row.place().caseId()).add(row));
        return manifest.cases().stream()
                .filter(c -> c.result() != null && scores.get(c.id()).sessions() > 0)
                .map(c -> new Observation(
                        manifest.setup().asRun(c), Objects.requireNonNull(c.result()), scores.get(c.id())))
                .toList();
    }
}
