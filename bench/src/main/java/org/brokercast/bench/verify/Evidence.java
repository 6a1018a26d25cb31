package org.brokercast.bench.verify;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one or more stretches of a live test saw. A test can go on where an earlier stretch ended.
 *
 * @param windows the fraction that was in time, for each window in order
 * @param windowsWithoutLag the same with the recorder's own lag taken off
 * @param sessions how many sessions, or operations, were seen
 * @param lost messages, other than those near a pause of our own
 * @param lagged whether the recorder made much of the latency
 * @param saturated whether the recorder had no time to spare
 * @param mishaps absent where there was none
 */
public record Evidence(
        List<Double> windows,
        List<Double> windowsWithoutLag,
        long sessions,
        long lost,
        boolean lagged,
        boolean saturated,
        double seconds,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Mishaps mishaps) {
    public static final Evidence NONE = new Evidence(List.of(), List.of(), 0, 0, false, false, 0, null);

    /**
     * What else befell the messages.
     *
     * @param altered copies that came damaged, misdelivered or downgraded
     * @param open messages that the broker may have lost, or not
     */
    public record Mishaps(long altered, long open) {
        static final Mishaps NONE = new Mishaps(0, 0);
    }

    public Evidence {
        windows = List.copyOf(windows);
        windowsWithoutLag = List.copyOf(windowsWithoutLag);
        mishaps = Mishaps.NONE.equals(mishaps) ? null : mishaps;
    }

    Mishaps mishapsOrNone() {
        return Objects.requireNonNullElse(mishaps, Mishaps.NONE);
    }

    public Evidence then(Evidence later) {
        return new Evidence(
                Stream.concat(windows.stream(), later.windows.stream()).toList(),
                Stream.concat(windowsWithoutLag.stream(), later.windowsWithoutLag.stream())
                        .toList(),
                sessions + later.sessions,
                lost + later.lost,
                lagged || later.lagged,
                saturated || later.saturated,
                seconds + later.seconds,
                new Mishaps(
                        mishapsOrNone().altered + later.mishapsOrNone().altered,
                        mishapsOrNone().open + later.mishapsOrNone().open));
    }
}
