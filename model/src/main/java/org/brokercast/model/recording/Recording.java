package org.brokercast.model.recording;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;

/** A recording on disk. Its rows are streamed, so its size does not matter. */
public record Recording(Path folder, Manifest manifest) {
    static final String OPERATIONS_FILE = "operations.csv";
    static final String USAGE_FILE = "usage.csv";

    /** Opens a recording's folder, given itself, one of its files, or the result folder that holds it. */
    public static Recording open(Path path) {
        if (!Files.exists(path)) {
            throw new InputException(path + ": no such folder. Name a folder that 'record' wrote.");
        }
        Path folder = Files.isDirectory(path) ? path : path.resolveSibling(".").normalize();
        if (Files.exists(folder.resolve("recording").resolve(Manifest.FILE))) {
            folder = folder.resolve("recording");
        }
        Path manifest = folder.resolve(Manifest.FILE);
        boolean otherFile =
                !Files.isDirectory(path) && !path.endsWith(OPERATIONS_FILE) && !path.endsWith(Manifest.FILE);
        if (otherFile || !Files.exists(manifest)) {
            throw new InputException(path + " is not a recording. Name a folder that 'record' wrote, with "
                    + Manifest.FILE + " and " + OPERATIONS_FILE + " in it.");
        }
        return new Recording(
                folder, Documents.readVersioned(manifest, Manifest.FORMAT, Manifest.VERSION, Manifest.class));
    }

    public Setup setup() {
        return manifest.setup();
    }

    /** Reads every row, in the file's order. */
    public void forEachRow(Consumer<Row> action) {
        new RowReader(folder.resolve(OPERATIONS_FILE), manifest).forEach(action);
    }

    /** The broker's total CPU time at each reading, both in ms. Empty where it could not be seen. */
    public NavigableMap<Double, Double> cpuMsByTime() {
        Path file = folder.resolve(USAGE_FILE);
        NavigableMap<Double, Double> readings = new TreeMap<>();
        try (CsvReader<NamedCsvRecord> csv = CsvReader.builder().ofNamedCsvRecord(file)) {
            csv.forEach(reading ->
                    readings.put(Double.valueOf(reading.getField("Time")), Double.valueOf(reading.getField("CpuMs"))));
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
        return readings;
    }

    /** Scores each case that ran to its end. */
    public List<Observation> observations() {
        List<Score> scores =
                manifest.cases().stream().map(c -> new Score(c.roster())).toList();
        forEachRow(row -> scores.get(row.place().caseId()).add(row));
        return manifest.cases().stream()
                .filter(c -> c.result() != null && scores.get(c.id()).sessions() > 0)
                .map(c -> new Observation(c, Objects.requireNonNull(c.result()), scores.get(c.id())))
                .toList();
    }
}
