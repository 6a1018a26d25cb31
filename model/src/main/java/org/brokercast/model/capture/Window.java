package org.brokercast.model.capture;

import java.util.List;
import org.brokercast.model.InputException;

/**
 * The time over which rates are taken, in seconds of the capture's {@link Timeline}.
 *
 * @param opening when the first live message came
 * @param coarse whether the times are whole seconds
 * @param ofLoad whether the traffic is that of a load, whose clients start one by one
 */
record Window(double opening, double start, double seconds, boolean coarse, boolean ofLoad) {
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
        Series used = ofLoad && repeating.span() >= LEAST_SECONDS ? repeating : live;
        Timeline timeline = capture.timeline;
        double listened = Math.max(capture.listenedSeconds, timeline.now);
        boolean whole = !ofLoad && listened - used.span() <= SILENCES * timeline.silence;
        double seconds = whole ? listened : used.span();
        InputException.require(
                seconds >= LEAST_SECONDS,
                "The live messages of the capture lie within one second, so it shows no rate. Capture for several times as long as the devices take between two reports.");
        return new Window(live.first, whole ? 0 : used.first, seconds, timeline.coarse, ofLoad);
    }
}
