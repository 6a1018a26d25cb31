package org.brokercast.model.capture;

import java.util.Arrays;
import java.util.List;
import org.brokercast.model.workload.Rhythm;

/** When the messages of a flow come. */
sealed interface Timing {
    /** Each device sent it once, as the capture began or before. */
    record OnConnect() implements Timing {}

    /** One event, so many seconds into the capture. */
    record Once(long seconds) implements Timing {}

    /**
     * A rate of all its senders together.
     *
     * @param told whether the capture was long and fine enough to show the rhythm
     * @param partial whether it came in only a part of the capture, over all of which the rate is taken
     */
    record Steady(double perSecond, Rhythm rhythm, boolean told, boolean partial) implements Timing {}

    static Timing of(Shape.Flow flow, Window window) {
        Series all = flow.all;
        double covered = Math.min(1, (all.span() + (window.coarse() ? 1 : 0)) / window.seconds());
        // Messages at random times would hardly ever lie so close together.
        boolean bunched = covered < 0.5 && all.count * Math.pow(covered, all.count - 1.0) < 0.01;
        boolean once = all.count <= 1.2 * (double) flow.senders.size();
        boolean early = all.count > 1 && all.first <= window.opening() + 0.5;
        if (once && early && window.startsUp() && all.last <= window.steadyFrom()) {
            return new OnConnect();
        }
        if (once && (bunched || all.count == 1)) {
            return early && window.startsUp()
                    ? new OnConnect()
                    : new Once(Math.max(1, Math.round(all.first - window.start())));
        }
        return steady(flow, window, bunched);
    }

    private static Steady steady(Shape.Flow flow, Window window, boolean bunched) {
        double counted = window.rate(flow.all);
        List<Beats> repeated =
                flow.beats.stream().filter(beats -> beats.count > 1).toList();
        double[] periods = repeated.stream().mapToDouble(Beats::period).sorted().toArray();
        double period = periods.length == 0 ? 0 : periods[periods.length / 2];
        if (periods.length == 0 || (window.coarse() && period < 2)) {
            return new Steady(counted, periods.length == 0 ? Rhythm.RANDOM : Rhythm.EVEN, false, bunched);
        }
        double[] near = Arrays.stream(periods)
                .filter(other -> Math.abs(other - period) <= 0.1 * period)
                .toArray();
        boolean alike = period > 0 && near.length >= 0.7 * periods.length;
        if (!periodic(repeated, window, alike)) {
            return new Steady(counted, Rhythm.RANDOM, true, bunched);
        }
        // The topics with a log are those that came first, so they lie close together even where the others do not.
        boolean together = alike && (flow.pause < 0 || flow.pause > period / 2) && together(repeated, period);
        Rhythm rhythm = together ? Rhythm.CLOCK : Rhythm.EVEN;
        double topics = Math.max(flow.beats.size(), (double) flow.senders.size());
        double timed = topics / (window.coarse() ? Arrays.stream(near).average().orElse(period) : period);
        // The count is off by up to one message of each topic where they are few or come together.
        double slack = (together ? topics : Math.sqrt(topics)) / window.steadySeconds();
        boolean agrees = alike && Math.abs(counted - timed) <= 0.005 * timed + slack;
        return new Steady(agrees ? timed : counted, rhythm, true, bunched && !agrees);
    }

    private static boolean periodic(List<Beats> repeated, Window window, boolean alike) {
        double[] unevenness = repeated.stream()
                .filter(beats -> beats.count >= 8)
                .mapToDouble(beats -> beats.unevenness(window.coarse() ? 1.0 / 6 : 0))
                .sorted()
                .toArray();
        if (unevenness.length > repeated.size() / 2 && unevenness[unevenness.length / 2] < 0.25) {
            return true;
        }
        long pairs = repeated.stream().mapToLong(beats -> beats.count - 2).sum();
        long agreeing = repeated.stream().mapToLong(beats -> beats.agreeing).sum();
        boolean fewGaps = pairs < 4L * repeated.size();
        return (agreeing >= 2 && 2 * agreeing >= pairs) || (fewGaps && alike && repeated.size() >= 4);
    }

    /** Rayleigh's test of the places that the topics' last messages have within the period. */
    private static boolean together(List<Beats> repeated, double period) {
        double x = 0;
        double y = 0;
        for (Beats beats : repeated) {
            x += Math.cos(2 * Math.PI * beats.last / period);
            y += Math.sin(2 * Math.PI * beats.last / period);
        }
        double closeness = Math.hypot(x, y) / repeated.size();
        return repeated.size() >= 3 && closeness > (repeated.size() < 8 ? 0.98 : 0.75);
    }
}
