package org.brokercast.model.capture;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/**
 * The time over which rates are taken, in seconds of the capture's {@link Timeline}.
 *
 * @param opening when the first live message came
 * @param steadyFrom when the whole fleet was sending, which is later than {@code start} if the capture saw it start up
 * @param coarse whether the times are whole seconds
 * @param startsUp whether the capture saw the fleet connect, as it does that of a load
 */
record Window(double opening, double start, double steadyFrom, double end, boolean coarse, boolean startsUp) {
    private static final double LEAST_SECONDS = 1;

    /** So many of the longest silences may lie unseen at the ends of a capture, before the fleet is taken to have been off. */
    private static final int SILENCES = 5;

    static Window of(Capture capture, List<Shape> shapes, boolean ofLoad) {
        Series live = new Series();
        Series repeating = new Series();
        for (Shape shape : shapes) {
            for (Shape.Flow flow : shape.byQos) {
                live.addAll(flow.all);
                if (flow.all.count > 1.5 * (double) flow.senders.size()) {
                    repeating.addAll(flow.all);
                }
            }
        }
        InputException.require(
                live.count > 0,
                "The capture holds only the retained messages that a broker sends to each new subscriber, and those show no rate. Capture for longer, while the fleet is sending.");
        Timeline timeline = capture.timeline;
        double steady = steadyFrom(repeating, ofLoad);
        boolean startsUp = ofLoad || steady > 0;
        Series used = startsUp && repeating.span() >= LEAST_SECONDS ? repeating : live;
        double listened = Math.max(capture.listenedSeconds, timeline.now);
        boolean whole = !startsUp && listened - used.span() <= SILENCES * timeline.silence;
        double start = whole ? 0 : used.first;
        double end = whole ? listened : used.last;
        InputException.require(
                end - start >= LEAST_SECONDS,
                "The capture has " + Units.counted(live.count, "live message")
                        + " and lasts less than a second, so it shows no rate. Capture for several times as long as the devices take between two reports.");
        // On average, half a second of the last one was seen.
        double late = timeline.coarse && steady > 0 ? 0.5 : 0;
        return new Window(live.first, start, Math.max(start, steady), end + late, timeline.coarse, startsUp);
    }

    /** The end of the bin in which the traffic first came near its usual level, if it rose to that and stayed; else 0. */
    private static double steadyFrom(Series traffic, boolean ofLoad) {
        if (traffic.count == 0) {
            return 0;
        }
        double width = traffic.bins.seconds();
        double from = Math.floor(traffic.first / width) * width;
        double[] counts = DoubleStream.iterate(from, time -> time + width <= traffic.last, time -> time + width)
                .map(time -> traffic.bins.between(time, time + width))
                .toArray();
        double usual = Arrays.stream(counts)
                .skip(counts.length / 2)
                .sorted()
                .skip(counts.length / 4)
                .findFirst()
                .orElse(0);
        int risen = (int)
                Arrays.stream(counts).takeWhile(count -> count < 0.9 * usual).count();
        boolean flat = Arrays.stream(counts).skip(risen).allMatch(count -> count >= 0.8 * usual);
        boolean rose =
                usual >= 100 && counts[0] < 0.7 * usual && flat && !(traffic.first == 0 && risen == 1 && width == 1);
        return (ofLoad || rose) && risen + 1 <= 0.7 * counts.length ? from + (risen + 1) * width : 0;
    }

    double seconds() {
        return end - start;
    }

    double steadySeconds() {
        return end - steadyFrom;
    }

    /** The messages a second once the whole fleet was sending. */
    double rate(Series series) {
        double later = steadyFrom > start ? series.bins.between(steadyFrom, Double.POSITIVE_INFINITY) : 0;
        return later > 0 ? later / steadySeconds() : series.count / seconds();
    }
}
