package org.brokercast.model.lifecycle;

import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;

/**
 * Decides when the clients of one real or simulated run start, which sessions count, and when the run is over. Times
 * are ms since the run began.
 *
 * <p>In a steady run, clients start spread over one session's length, or over the ramp-up, and run sessions back to back. Those begun after
 * the warm-up count, and the load stays up until the last of them has ended.
 */
public final class Schedule {
    private static final double LEAST_STAGGER_MS = 250;
    private static final double MOST_STOP_SPREAD_MS = 1000;
    private static final double WARMUP_IN_STAGGERS = 1.2;
    private static final double ENDING_IN_STAGGERS = 1.6;

    private final double stopSpreadMs;
    private final double staggerMs;
    private final double settleMs;
    private final double measureMs;
    private final long mostSessions;
    private double warmupMs;
    private int awaited;
    private long begun;
    private long ended;
    private boolean closedEarly;

    private Schedule(double staggerMs, double warmupMs, double stopSpreadMs, double measureMs, long mostSessions) {
        this.stopSpreadMs = stopSpreadMs;
        this.staggerMs = staggerMs;
        this.warmupMs = warmupMs;
        this.settleMs = warmupMs - staggerMs;
        this.measureMs = measureMs;
        this.mostSessions = mostSessions;
    }

    /** A steady run that counts the sessions begun within {@code measureMs} after the warm-up, and at least one. */
    public static Schedule timed(Profile profile, double measureMs) {
        return new Schedule(
                spread(profile), warmup(profile, WARMUP_IN_STAGGERS), stopSpread(profile), measureMs, Long.MAX_VALUE);
    }

    /** A steady run that counts a fixed number of sessions, after a longer warm-up. */
    public static Schedule counted(Profile profile, long sessions) {
        return new Schedule(
                spread(profile), warmup(profile, 2), stopSpread(profile), Double.POSITIVE_INFINITY, sessions);
    }

    /** All clients start together, and run one session each. */
    public static Schedule together(int clients) {
        return new Schedule(0, 0, 0, Double.POSITIVE_INFINITY, clients);
    }

    /** About how much longer a timed run takes than its measured stretch. */
    public static double overheadMs(Profile profile) {
        return warmup(profile, WARMUP_IN_STAGGERS) + ENDING_IN_STAGGERS * stagger(profile) + profile.rampUpMs();
    }

    private static double stopSpread(Profile profile) {
        return Math.max(profile.rampUpMs(), Math.min(MOST_STOP_SPREAD_MS, profile.sessionMs() / 3));
    }

    private static double spread(Profile profile) {
        return Math.max(stagger(profile), profile.rampUpMs());
    }

    /** The broker gets over the ramp-up's connects before anything counts. */
    private static double warmup(Profile profile, double staggers) {
        return profile.rampUpMs() + staggers * stagger(profile);
    }

    private static double stagger(Profile profile) {
        return Math.max(LEAST_STAGGER_MS, profile.sessionMs());
    }

    /** Over how long the clients leave when the run is stopped. */
    double stopSpreadMs() {
        return stopSpreadMs;
    }

    /** Whether a client starts another session after its first. */
    public boolean steady() {
        return staggerMs > 0;
    }

    /** A client's start, for a uniform draw from [0, 1). */
    public double startMs(double draw) {
        return draw * staggerMs;
    }

    /**
     * Keeps the warm-up going until one more client has {@link #arrived}. A client that is still waiting for its one
     * connect would otherwise be missing both from the load and from the sessions that count.
     */
    public void await() {
        awaited++;
    }

    /** The broker gets as long to settle after an awaited client as after one that starts last. */
    public void arrived(double nowMs) {
        awaited--;
        warmupMs = Math.max(warmupMs, nowMs + settleMs);
    }

    private boolean warm(double nowMs) {
        return awaited == 0 && nowMs >= warmupMs;
    }

    /** Whether the warm-up is over and sessions that count are still being begun or run. */
    public boolean measuring(double nowMs) {
        return warm(nowMs) && !over(nowMs);
    }

    /** Notes that a session begins, and says whether it counts. */
    public Phase begin(double nowMs) {
        if (!warm(nowMs) || closed(nowMs)) {
            return Phase.WARMUP;
        }
        begun++;
        return Phase.MEASURE;
    }

    /** Notes that a session has ended. */
    public void end(Phase phase) {
        if (phase == Phase.MEASURE) {
            ended++;
        }
    }

    /** Lets no further session count. */
    public void close() {
        closedEarly = true;
    }

    /** Whether every session that counts has ended. */
    public boolean over(double nowMs) {
        return ended == begun && closed(nowMs);
    }

    private boolean closed(double nowMs) {
        return closedEarly || begun >= mostSessions || (begun > 0 && nowMs >= warmupMs + measureMs);
    }
}
