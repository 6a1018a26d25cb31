package org.brokercast.model.recording.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Setup;
import org.jspecify.annotations.Nullable;

/** Writes a recording as it grows. What has been flushed stays readable, however the program ends. Not thread-safe. */
public final class RecordingWriter implements AutoCloseable {
    private final Path folder;
    private final Setup setup;
    private final RowText text;
    private final CsvWriter operations;
    private final CsvWriter usage;
    private final List<Case> cases = new ArrayList<>();

    private final Set<String> warnings = new LinkedHashSet<>();
    private @Nullable Integer knee;
    private boolean complete;
    private long rows;

    /** Starts a recording in a folder that holds none. */
    public RecordingWriter(Path folder, Setup setup) {
        this.folder = folder;
        this.setup = setup;
        this.text = new RowText(setup, List.of());
        try {
            Files.createDirectories(folder);
            operations = create(Recording.OPERATIONS_FILE);
            usage = create(Recording.USAGE_FILE);
        } catch (IOException e) {
            throw MachineException.unwritable(folder, e);
        }
        write(operations, RowText.COLUMNS);
        write(usage, List.of("Time", "CpuMs", "MemoryBytes", "CanaryMicros", "QuotaPercent"));
        saveManifest();
    }

    private CsvWriter create(String name) throws IOException {
        return CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .build(Files.newBufferedWriter(folder.resolve(name), StandardOpenOption.CREATE_NEW));
    }

    /** Adds the next case, or replaces one by its id. */
    public void put(Case entry) {
        if (entry.id() == cases.size()) {
            cases.add(entry);
            text.add(entry);
        } else {
            cases.set(entry.id(), entry);
        }
        saveManifest();
    }

    public void add(Row row) {
        write(operations, text.fields(row));
        rows++;
    }

    /** Adds a reading of the broker's total CPU time and resident memory, with the canary's present cost and the governor's quota. */
    public void addUsage(
            double timeMs,
            double cpuMs,
            @Nullable Long memoryBytes,
            @Nullable Double canaryMicros,
            @Nullable Double quotaPercent) {
        write(
                usage,
                List.of(
                        RowText.millis(timeMs),
                        RowText.millis(cpuMs),
                        Objects.toString(memoryBytes, ""),
                        canaryMicros == null ? "" : RowText.millis(canaryMicros),
                        quotaPercent == null ? "" : RowText.millis(quotaPercent)));
    }

    public void setKnee(int clients) {
        knee = clients;
    }

    public void addWarning(String warning) {
        warnings.add(warning);
    }

    /** Marks the recording as having run to its end. */
    public void complete() {
        complete = true;
    }

    public void flush() {
        try {
            operations.flush();
            usage.flush();
        } catch (IOException e) {
            throw MachineException.unwritable(folder, e);
        }
    }

    @Override
    public void close() {
        try (operations;
                usage) {
            saveManifest();
        } catch (IOException e) {
            throw MachineException.unwritable(folder, e);
        }
    }

    private void write(CsvWriter file, List<String> fields) {
        try {
            file.writeRecord(fields);
        } catch (UncheckedIOException e) {
            throw MachineException.unwritable(folder, Objects.requireNonNull(e.getCause()));
        }
    }

    private void saveManifest() {
        flush();
        Documents.write(
                folder.resolve(Manifest.FILE),
                new Manifest(
                        Manifest.FORMAT, Manifest.VERSION, setup, complete, knee, cases, List.copyOf(warnings), rows));
    }
}
