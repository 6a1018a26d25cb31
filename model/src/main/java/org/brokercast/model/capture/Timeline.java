package org.brokercast.model.capture;

/** The clock of a capture, in seconds since its start: it never goes back, and knows the retained flood and the longest silence. */
final class Timeline {
    /** Retained messages follow a subscription without a pause as long as this. */
    private static final double FLOOD_PAUSE = 0.25;

    /** A smaller step back is taken for no step at all. */
    private static final double JUMP = 2;

    double now;
    long jumpsBack;
    double silence;
    double silenceEnd;
    double secondSilence;

    /** Whether all times so far were whole seconds, as those of Mosquitto 1 are. */
    boolean coarse = true;

    private double origin = Double.NaN;
    private double floodEnd;

    void advance(double seconds) {
        coarse &= seconds == Math.rint(seconds);
        if (Double.isNaN(origin)) {
            origin = seconds;
        }
        double step = seconds - origin - now;
        if (step < -JUMP) {
            jumpsBack++;
            origin += step;
        } else if (step > 0) {
            now = seconds - origin;
            secondSilence = Math.max(secondSilence, Math.min(silence, step));
            silenceEnd = step > silence ? now : silenceEnd;
            silence = Math.max(silence, step);
        }
    }

    /** Whether a retained message that is the first of its topic belongs to the flood, which it then prolongs. */
    boolean floods() {
        boolean floods = now - floodEnd <= (coarse ? 1 : FLOOD_PAUSE);
        floodEnd = floods ? now : floodEnd;
        return floods;
    }
}
