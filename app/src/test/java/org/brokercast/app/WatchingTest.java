package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.HdrHistogram.EncodableHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.render.StoredReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every command that measures a broker can be watched, and leaves the same files. */
@Timeout(240)
class WatchingTest {
    @TempDir
    Path folder;

    private static String metrics(int port) throws IOException {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (SocketException notListening) {
            return "";
        }
    }

    private static List<Histogram> histograms(Path file) throws IOException {
        List<Histogram> all = new ArrayList<>();
        try (HistogramLogReader log = new HistogramLogReader(file.toFile())) {
            for (EncodableHistogram next = log.nextIntervalHistogram();
                    next != null;
                    next = log.nextIntervalHistogram()) {
                all.add((Histogram) next);
            }
        }
        return all;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    record --broker mosquitto --clients 3,4 --think 0..20ms --duration 4s --warmup 1ms             | .
    verify --broker mosquitto --clients 3 --think 0..20ms --require p99<5s --budget 3s --warmup 1ms | .
    compare --live mosquitto mosquitto --clients 3 --tolerance 0 --budget 20s                        | new
    """)
    void aCommandServesItsFiguresAndItsFolderGivesTheSameReportAgain(String words, String logged) throws Exception {
        Programs.need("mosquitto");
        Path out = folder.resolve("out");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        FutureTask<Invocation> running =
                new FutureTask<>(() -> Invocation.of(words + " --prometheus " + port + " --out {}", out));
        new Thread(running).start();
        boolean served = false;
        while (!served && !running.isDone()) {
            Thread.sleep(50);
            served = Pattern.compile("(?m)^brokercast_sent_messages_total [1-9]")
                    .matcher(metrics(port))
                    .find();
        }
        Invocation run = running.get();
        String verdicts = Files.readString(out.resolve("junit.xml"));

        assertThat(served).as(run.err()).isTrue();
        assertThat(metrics(port)).isEmpty();
        assertThat(histograms(out.resolve(logged).resolve("latency.hlog")))
                .filteredOn(histogram -> histogram.getTag().equals("acknowledgement"))
                .map(Histogram::getStartTimeStamp)
                .hasSizeGreaterThan(1)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(verdicts).contains("classname=\"mosquitto");
        assertThat(verdicts.contains("<error") || verdicts.contains("<failure"))
                .isEqualTo(run.exitCode() != ExitCode.DONE);
        assertThat(Invocation.of("report {}", out).exitCode()).isEqualTo(run.exitCode());
        assertThat(out.resolve("junit.xml")).hasContent(verdicts);
    }

    @Test
    void aStoredReportOfVersionOneOpensWhole() throws IOException {
        Path stored = Path.of("src/test/resources/report-v1");

        StoredReport.saved(StoredReport.read(stored), folder);

        assertThat(new ObjectMapper().readTree(folder.resolve("report.json").toFile()))
                .isEqualTo(new ObjectMapper()
                        .readTree(stored.resolve("report.json").toFile()));
    }
}
