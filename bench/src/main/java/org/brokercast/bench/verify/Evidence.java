package org.brokercast.bench.verify;

import java.util.List;
import java.util.stream.Stream;

/**
 * What one or more stretches of a live test saw. A test can go on where an earlier stretch ended.
 *
 * @param windows the fraction that was in time, for each window in order
 * @param windowsWithoutLag the same with the recorder's own lag taken off
 * @param sessions how many sessions, or operations, were seen
 * @param lost messages
 * @param lagged whether the recorder made much of the latency
 * @param saturated whether the recorder had no time to spare
 */
public record Evidence(
        List<Double> windows,
        List<Double> windowsWithoutLag,
        long sessions,
        long lost,
        boolean lagged,
        boolean saturated,
        double seconds) {
    public static final Evidence NONE = new Evidence(List.of(), List.of(), 0, 0, false, false, 0);

    public Evidence {
        windows = List.copyOf(windows);
        windowsWithoutLag = List.copyOf(windowsWithoutLag);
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
                seconds + later.seconds);
    }
}
