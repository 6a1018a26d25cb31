package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * What {@code size} measured on a broker.
 *
 * @param busiestThreadShare the part of the broker's CPU time that one thread used, where its threads could be seen
 * @param memory absent where the broker's memory could not be read
 * @param mostQos the highest that the broker allows; absent where it could not be asked
 */
public record SizeRecording(
        String format,
        int version,
        Setup setup,
        SizeQuestion question,
        List<CpuSeries> series,
        @Nullable Double busiestThreadShare,
        @Nullable MemoryCosts memory,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer mostQos) {
    public static final String FILE = "recording.json";

    private static final String FORMAT = "brokercast-size-recording";
    private static final int VERSION = 1;

    public SizeRecording {
        Objects.requireNonNull(setup);
        series = List.copyOf(series);
    }

    public static SizeRecording of(
            Setup setup,
            SizeQuestion question,
            List<CpuSeries> series,
            @Nullable Double busiestThreadShare,
            @Nullable MemoryCosts memory,
            @Nullable Integer mostQos) {
        return new SizeRecording(FORMAT, VERSION, setup, question, series, busiestThreadShare, memory, mostQos);
    }

    public static SizeRecording read(Path file) {
        return Documents.readVersioned(file, FORMAT, VERSION, SizeRecording.class);
    }

    public Optional<CpuSeries> series(CpuSeries.Purpose purpose) {
        return series.stream().filter(each -> each.purpose() == purpose).findFirst();
    }
}
