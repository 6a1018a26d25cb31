package org.brokercast.bench.verify;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Counts;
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
 * @param mishaps what older cells have in place of {@code counts}; absent where there was none
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Evidence(
        List<Double> windows,
        List<Double> windowsWithoutLag,
        long sessions,
        long lost,
        boolean lagged,
        boolean saturated,
        double seconds,
        @Nullable Mishaps mishaps,
        @Nullable Counts counts) {
    public static final Evidence NONE = new Evidence(List.of(), List.of(), 0, 0, false, false, 0, null, Counts.NONE);

    /**
     * What else befell the messages.
     *
     * @param altered copies that came damaged, misdelivered or downgraded
     * @param open messages that the broker may have lost, or not
     */
    public record Mishaps(long altered, long open) {}

    public Evidence {
        windows = List.copyOf(windows);
        windowsWithoutLag = List.copyOf(windowsWithoutLag);
    }

    Counts counted() {
        if (counts != null) {
            return counts;
        }
        Counts losses = Counts.NONE.plus(Counted.LOST, lost, saturated ? lost : 0);
        return mishaps == null
                ? losses
                : losses.plus(Counted.DAMAGED, mishaps.altered).plus(Counted.OPEN, mishaps.open);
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
                null,
                counted().plus(later.counted()));
    }
}
