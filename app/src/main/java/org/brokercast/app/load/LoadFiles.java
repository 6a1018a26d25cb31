package org.brokercast.app.load;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.MachineException;
import org.brokercast.model.requirement.LoadLatency;
import org.jspecify.annotations.Nullable;

/** Writes a load's histograms and rows while it runs. */
public final class LoadFiles implements LoadWatcher, AutoCloseable {
    private static final String HISTOGRAMS = "latency.hlog";
    private static final String ROWS = "rows.csv";
    private static final double MICROS_PER_MS = 1000;

    private final Path folder;
    private final PrintStream histogramFile;
    private final HistogramLogWriter histograms;
    private final @Nullable PrintStream rows;

    /** Starts the files afresh, so that after a search they are those of its last run. */
    public LoadFiles(Path folder, boolean withRows) {
        this.folder = folder;
        histogramFile = open(HISTOGRAMS);
        histograms = new HistogramLogWriter(histogramFile);
        histograms.outputLogFormatVersion();
        histograms.outputComment("Values are in microseconds. Interval_Max is in milliseconds.");
        histograms.outputStartTime(System.currentTimeMillis());
        histograms.outputLegend();
        rows = withRows ? open(ROWS) : null;
        if (rows != null) {
            rows.println("Kind,Client,PlannedMs,LatencyMs");
        }
    }

    private PrintStream open(String name) {
        try {
            return new PrintStream(
                    new BufferedOutputStream(Files.newOutputStream(
                            Files.createDirectories(folder).resolve(name))),
                    false,
                    StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw MachineException.unwritable(folder.resolve(name), e);
        }
    }

    @Override
    public void second(Second second, Function<LoadLatency, Histogram> latencies) {
        for (LoadLatency kind : LoadLatency.values()) {
            Histogram histogram = latencies.apply(kind);
            if (histogram.getTotalCount() > 0 && (second.phase().counts() || kind == LoadLatency.CONNECT)) {
                histogram.setTag(kind.toString());
                histograms.outputIntervalHistogram(
                        second.seconds() - second.length(), second.seconds(), histogram, MICROS_PER_MS);
            }
        }
        check(histogramFile, HISTOGRAMS);
        check(rows, ROWS);
    }

    /** This flushes the file too. */
    private void check(@Nullable PrintStream file, String name) {
        if (file != null && file.checkError()) {
            throw MachineException.unwritable(folder.resolve(name), new IOException("the disk may be full"));
        }
    }

    @Override
    public boolean wantsRows() {
        return rows != null;
    }

    @Override
    public void row(Timing timing) {
        if (rows != null) {
            rows.println(timing.kind() + "," + timing.client() + "," + toMicros(timing.plannedMs()) + ","
                    + toMicros(timing.latencyMs()));
        }
    }

    private static String toMicros(double ms) {
        return BigDecimal.valueOf(Math.round(MICROS_PER_MS * ms), 3).toPlainString();
    }

    @Override
    public void close() {
        histogramFile.close();
        if (rows != null) {
            rows.close();
        }
    }
}
