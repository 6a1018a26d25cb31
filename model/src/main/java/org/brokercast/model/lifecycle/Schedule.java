package org.brokercast.model.lifecycle;

import java.util.List;
import java.util.Optional;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/**
 * Decides when the clients of one real or simulated run start, which sessions count, and when the run is over. Times
 * are in ms.
 *
 * <p>In a steady run, clients start spread over one session's length, or over the ramp-up, and run sessions back to back. Those begun after
 * the warm-up count, and the load stays up until the last of them has ended. The profile's stages begin
 * when the warm-up ends.
 */
public final class Schedule {
    private static final double LEAST_STAGGER_MS = 250;
    private static final double MOST_STOP_SPREAD_MS = 1000;
    private static final double WARMUP_IN_STAGGERS = 1.2;
    private static final double ENDING_IN_STAGGERS = 1.6;

    private final Roster roster;
    private final StageEvents stages;
    private final double connectGapMs;
    private final double stopSpreadMs;
    private final double staggerMs;
    private final double settleMs;
    private final double measureMs;
    private final long mostSessions;
    private double originMs;
    private double warmupMs;
    private int awaited;
    private long begun;
    private long ended;
    private boolean closedEarly;

    /** It is {@code led} where somebody else says what counts, and follows the stages. */
    private Schedule(
            Roster roster, double staggers, double measureMs, long mostSessions, double connectFactor, boolean led) {
        Profile profile = roster.profile();
        boolean steady = staggers > 0;
        this.roster = roster;
        this.stages = new StageEvents(steady && !led && profile.varies() ? profile.stages() : List.of(), roster);
        this.connectGapMs =
                steady && profile.connectRate() != null ? profile.connectRate().periodMs() / connectFactor : 0;
        this.stopSpreadMs = steady && !led ? stopSpread(profile) : 0;
        this.staggerMs = steady ? spread(profile) : 0;
        this.warmupMs = steady ? warmup(profile, staggers) : 0;
        this.settleMs = warmupMs - staggerMs;
        this.measureMs = measureMs;
        this.mostSessions = mostSessions;
        this.closedEarly = led;
    }

    /** A steady run that counts the sessions begun within {@code measureMs} after the warm-up, and at least one. */
    public static Schedule timed(Roster roster, double measureMs) {
        return new Schedule(roster, WARMUP_IN_STAGGERS, measureMs, Long.MAX_VALUE, 1, false);
    }

    /** A steady run that counts a fixed number of sessions after a longer warm-up, or else all those of its stages. */
    public static Schedule counted(Roster roster, long sessions) {
        return roster.profile().varies()
                ? timed(roster, roster.profile().stagesMs())
                : new Schedule(roster, 2, Double.POSITIVE_INFINITY, sessions, 1, false);
    }

    /** All clients start together, and run one session each. */
    public static Schedule together(Roster roster) {
        return new Schedule(roster, 0, Double.POSITIVE_INFINITY, roster.clients(), 1, false);
    }

    /** For a load, which counts by time and not by sessions, and tells the clients of its stretches and drops itself. */
    public static Schedule led(Roster roster, double connectFactor) {
        return new Schedule(roster, WARMUP_IN_STAGGERS, 0, 0, connectFactor, true);
    }

    public Roster roster() {
        return roster;
    }

    /** Moves the start of the run, which is at 0 otherwise. */
    public void beginAt(double ms) {
        warmupMs += ms - originMs;
        originMs = ms;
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
    double startMs(int client, double draw) {
        return originMs + (connectGapMs > 0 ? roster.turn(client) * connectGapMs : draw * staggerMs);
    }

    /** The stretch in which a client of this group starts, where it needs one and nobody else gives it one. */
    Optional<Stretch> firstStretch(Group group) {
        return mostSessions > 0 && (stages.any() || group.rate() != null)
                ? Optional.of(stages.before(originMs))
                : Optional.empty();
    }

    /**
     * Says whether the warm-up goes on until a client that starts now has {@link #arrived}. One that is still waiting for its
     * one connect would otherwise be missing both from the load and from the sessions that count.
     */
    boolean awaits(Group group) {
        boolean awaits = steady() && (group.habit() != Group.Habit.VISIT || connectGapMs > 0);
        awaited += awaits ? 1 : 0;
        return awaits;
    }

    /** When the stages next do something; infinite where they will not, or while that is not known. */
    public double eventMs() {
        return awaited == 0 ? warmupMs + stages.nextMs() : Double.POSITIVE_INFINITY;
    }

    /** Does what is due at {@link #eventMs()} to all clients. */
    public void fire(List<? extends ClientLifecycle<?>> clients, double nowMs) {
        stages.fire(clients, warmupMs, nowMs);
    }

    /** The broker gets as long to settle after an awaited client as after one that starts last. */
    void arrived(double nowMs) {
        awaited--;
        warmupMs = Math.max(warmupMs, nowMs + settleMs);
    }

    private boolean warm(double nowMs) {
        return awaited == 0 && nowMs >= warmupMs && stages.begun();
    }

    /** Whether the warm-up is over and sessions that count are still being begun or run. */
    public boolean measuring(double nowMs) {
        return warm(nowMs) && !over(nowMs);
    }

    /** Notes that a session begins, and says whether it counts. */
    Phase begin(double nowMs) {
        if (!warm(nowMs) || closed(nowMs)) {
            return Phase.WARMUP;
        }
        begun++;
        return Phase.MEASURE;
    }

    /** Notes that a session has ended. */
    void end(Phase phase) {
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
