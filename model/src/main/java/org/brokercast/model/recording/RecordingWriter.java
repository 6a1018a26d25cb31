package org.brokercast.model.recording;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.brokercast.model.Documents;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.session.Roster;
import org.jspecify.annotations.Nullable;

/** Writes a recording as it grows. What has been flushed stays readable, however the program ends. Not thread-safe. */
public final class RecordingWriter implements AutoCloseable {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Path folder;
    private final Setup setup;
    private final Instant started;
    private final CsvWriter operations;
    private final CsvWriter usage;
    private final List<Case> cases = new ArrayList<>();
    private final List<Roster> rosters = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private @Nullable Integer knee;
    private boolean complete;

    /** Starts a recording in a folder that holds none. */
    public RecordingWriter(Path folder, Setup setup) {
        this.folder = folder;
        this.setup = setup;
        this.started = Instant.parse(setup.started());
        try {
            Files.createDirectories(folder);
            operations = create(Recording.OPERATIONS_FILE);
            usage = create(Recording.USAGE_FILE);
        } catch (IOException e) {
            throw MachineException.unwritable(folder, e);
        }
        write(operations, Column.ALL.stream().map(column -> column.header).toList());
        write(usage, List.of("Time", "CpuMs", "MemoryBytes"));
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
            rosters.add(entry.roster());
        } else {
            cases.set(entry.id(), entry);
        }
        saveManifest();
    }

    public void add(Row row) {
        write(operations, Column.ALL.stream().map(column -> text(row, column)).toList());
    }

    /** Adds a reading of the broker's total CPU time and resident memory. */
    public void addUsage(double timeMs, double cpuMs, @Nullable Long memoryBytes) {
        write(usage, List.of(millis(timeMs), millis(cpuMs), Objects.toString(memoryBytes, "")));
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
                new Manifest(Manifest.FORMAT, Manifest.VERSION, setup, complete, knee, cases, warnings));
    }

    private String text(Row row, Column column) {
        Row.Place place = row.place();
        Row.Outcome outcome = row.outcome();
        return switch (column) {
            case TIME -> TIME.format(started.plus(Units.ofMs(row.startMs() + outcome.durationMs())));
            case ID_FOR_CLIENT -> Long.toString(place.idForClient());
            case GLOBAL_ID -> Long.toString(place.globalId());
            case CLIENT -> Integer.toString(place.client());
            case END_ACTIVE_REQUESTS -> Integer.toString(outcome.endActiveRequests());
            case MSG -> row.operation().toString();
            case FROM -> Boolean.toString(row.connectedBefore());
            case TO -> Boolean.toString(row.connectedAfter());
            case RETAIN -> "false";
            case RECEIVERS -> Integer.toString(outcome.receivers());
            case SUCCESS -> Boolean.toString(outcome.success());
            // Every message starts with our own words, so a broker's text cannot become a spreadsheet formula.
            case EXCEPTION -> outcome.message().replaceAll("\\p{Cntrl}", " ");
            case DURATION -> millis(outcome.durationMs());
            case CASE -> Integer.toString(place.caseId());
            case SESSION -> Integer.toString(place.session());
            case STEP -> Integer.toString(place.step());
            case PHASE -> place.phase().toString();
            case START -> millis(row.startMs());
            case LAG -> millis(outcome.lagMs());
            case DELAY -> millis(outcome.delayMs());
            case GROUP -> rosters.get(place.caseId()).group(place.client()).name();
            default -> Long.toString(row.features().get(Objects.requireNonNull(column.feature)));
        };
    }

    /** Four decimals, which no locale mistakes for a thousands group. */
    private static String millis(double ms) {
        return BigDecimal.valueOf(Math.round(ms * 1e4), 4).toPlainString();
    }
}
