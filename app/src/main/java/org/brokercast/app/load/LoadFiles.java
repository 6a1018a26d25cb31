package org.brokercast.app.load;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.brokercast.app.campaign.results.JunitXml;
import org.brokercast.app.render.Page;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/** Writes a load's histograms and rows while it runs, and its result and report afterwards. */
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

    /** Writes {@code load.json}, {@code junit.xml}, the report and its summary. */
    public static void write(Path folder, LoadDocument document) {
        LoadSummary summary = new LoadSummary(document);
        Documents.write(folder.resolve("load.json"), document.toTree());
        List<LoadResult.Finding> findings = new ArrayList<>(document.load().requirements());
        Verdict verdict = document.verdict();
        if (verdict != null && (document.search() != null || findings.isEmpty())) {
            findings.add(new LoadResult.Finding(
                    document.search() == null
                            ? document.load().lostWorkers() ? "every worker finishes" : "the generator keeps up"
                            : "the search finds the limit",
                    verdict,
                    String.join(" ", summary.sections().get(0).paragraphs())));
        }
        Documents.writeText(
                folder.resolve("junit.xml"),
                JunitXml.of(
                        document.broker().phrase(), findings, document.load().seconds()));
        new Page(summary.sections(), document.toTree(), "load.js", summary.reportDetails(), document.profile())
                .write(folder);
    }
}
