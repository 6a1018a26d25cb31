package org.brokercast.model.recording.files;

import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.brokercast.model.document.CsvFile;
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
    private final CsvFile operations;
    private final CsvFile usage;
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
        operations = new CsvFile(folder.resolve(Recording.OPERATIONS_FILE), ',', StandardOpenOption.CREATE_NEW);
        usage = new CsvFile(folder.resolve(Recording.USAGE_FILE), ',', StandardOpenOption.CREATE_NEW);
        operations.add(RowText.COLUMNS);
        usage.add(List.of("Time", "CpuMs", "MemoryBytes", "CanaryMicros", "QuotaPercent"));
        saveManifest();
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
        operations.add(text.fields(row));
        rows++;
    }

    /** Adds a reading of the broker's total CPU time and resident memory, with the canary's present cost and the governor's quota. */
    public void addUsage(
            double timeMs,
            double cpuMs,
            @Nullable Long memoryBytes,
            @Nullable Double canaryMicros,
            @Nullable Double quotaPercent) {
        usage.add(List.of(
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
        operations.flush();
        usage.flush();
    }

    @Override
    public void close() {
        try (operations;
                usage) {
            saveManifest();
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
