package org.brokercast.app.live;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.CsvFile;
import org.brokercast.model.requirement.LoadLatency;
import org.jspecify.annotations.Nullable;

/**
 * Writes each second's histograms, and perhaps each single latency, after it has passed the second on to be shown. The files
 * begin afresh with the first second, so that work which measures nothing leaves none, and a search leaves those of its last run.
 */
public final class LatencyLog implements LoadWatcher, AutoCloseable {
    public static final String HISTOGRAMS = "latency.hlog";
    private static final String ROWS = "rows.csv";
    private static final double MICROS_PER_MS = 1000;
    private static final double ROUNDING_SECONDS = 0.01;

    private final LoadWatcher shown;
    private final Optional<Path> folder;
    private final Optional<CsvFile> rows;
    private @Nullable PrintStream histograms;
    private long startMs;
    /** Each runner of cases counts its seconds from 0. This is when the present one began, in seconds since the first did. */
    private double caseStart;

    private double lastEnd;

    LatencyLog(LoadWatcher shown, Optional<Path> folder, boolean withRows) {
        this.shown = shown;
        this.folder = folder;
        this.rows = folder.filter(given -> withRows).map(given -> new CsvFile(given.resolve(ROWS), ','));
        rows.ifPresent(csv -> csv.add(List.of("Kind", "Client", "PlannedMs", "LatencyMs", "Group", "Stream")));
    }

    @Override
    public void second(Second second, Function<LoadLatency, Histogram> latencies) {
        shown.second(second, latencies);
        folder.ifPresent(given -> log(given, second, latencies));
    }

    private void log(Path folder, Second second, Function<LoadLatency, Histogram> latencies) {
        long caseStartMs = System.currentTimeMillis() - Math.round(1000 * second.seconds());
        if (histograms == null) {
            startMs = caseStartMs;
            histograms = begin(folder, startMs);
        } else if (second.seconds() - second.length() < lastEnd - ROUNDING_SECONDS) {
            caseStart = Math.max(caseStart + lastEnd, (double) (caseStartMs - startMs) / 1000);
        }
        lastEnd = second.seconds();
        for (LoadLatency kind : LoadLatency.values()) {
            Histogram histogram = latencies.apply(kind);
            if (histogram.getTotalCount() > 0 && (second.phase().counts() || kind == LoadLatency.CONNECT)) {
                histogram.setTag(kind.toString());
                new HistogramLogWriter(histograms)
                        .outputIntervalHistogram(
                                caseStart + lastEnd - second.length(), caseStart + lastEnd, histogram, MICROS_PER_MS);
            }
        }
        // This flushes the file too.
        if (histograms.checkError()) {
            throw MachineException.unwritable(folder.resolve(HISTOGRAMS), new IOException("the disk may be full"));
        }
    }

    private static PrintStream begin(Path folder, long startMs) {
        PrintStream file;
        try {
            file = new PrintStream(
                    new BufferedOutputStream(Files.newOutputStream(
                            Files.createDirectories(folder).resolve(HISTOGRAMS))),
                    false,
                    StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw MachineException.unwritable(folder.resolve(HISTOGRAMS), e);
        }
        HistogramLogWriter header = new HistogramLogWriter(file);
        header.outputLogFormatVersion();
        header.outputComment("Values are in microseconds. Interval_Max is in milliseconds.");
        header.outputStartTime(startMs);
        header.outputLegend();
        return file;
    }

    @Override
    public boolean wantsRows() {
        return rows.isPresent();
    }

    @Override
    public void row(Timing timing) {
        rows.ifPresent(csv -> csv.add(List.of(
                timing.kind().toString(),
                Integer.toString(timing.client()),
                toMicros(timing.plannedMs()),
                toMicros(timing.latencyMs()),
                timing.group().name(),
                timing.stream() == null ? "" : timing.stream().name())));
    }

    private static String toMicros(double ms) {
        return BigDecimal.valueOf(Math.round(MICROS_PER_MS * ms), 3).toPlainString();
    }

    @Override
    public void close() {
        if (histograms != null) {
            histograms.close();
        }
        rows.ifPresent(CsvFile::close);
    }
}
