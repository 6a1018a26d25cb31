package org.brokercast.model.recording;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.model.Percentiles;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;

/**
 * Scores the history of one real or simulated run: the slowest operation of each session that counts, and the latencies
 * of those sessions' operations. A session counts once all its operations are in, in any order, or one has failed.
 * Where the scope is an operation, each such operation stands in the place of a session.
 */
public final class Score {
    private final Roster roster;
    private final Scope scope;
    private final Latencies latencies;
    private final Map<Long, double[]> openSessions = new HashMap<>();
    private double[] slowestMs = new double[64];
    private int sessions;

    /** Where each part ends that has ended. */
    private final List<Integer> parts = new ArrayList<>(0);

    public Score(Roster roster) {
        this(roster, Scope.SESSIONS, new Latencies());
    }

    /** A score that adds to latencies which it shares with other runs. */
    public Score(Roster roster, Scope scope, Latencies latencies) {
        this.roster = roster;
        this.scope = scope;
        this.latencies = latencies;
    }

    /** Adds a row of a real run. */
    public void add(Row row) {
        if (row.place().phase() != Phase.MEASURE) {
            return;
        }
        Group group = roster.group(row.place().client());
        double latencyMs = row.outcome().success() ? row.outcome().latencyMs() : Double.POSITIVE_INFINITY;
        addOperation(group, row.operation(), latencyMs);
        long key = (long) row.place().client() << Integer.SIZE | row.place().session();
        double[] slowestAndMissing = openSessions.computeIfAbsent(key, k -> new double[] {0, group.length()});
        boolean open = Double.isFinite(slowestAndMissing[0]);
        slowestAndMissing[0] = Math.max(slowestAndMissing[0], latencyMs);
        // A failed session stays here, since more of its operations may have been under way.
        if (open && !row.outcome().success()) {
            addSession(group, latencyMs);
        } else if (open && --slowestAndMissing[1] == 0) {
            openSessions.remove(key);
            addSession(group, slowestAndMissing[0]);
        }
    }

    /** Adds an operation of a session that counts; an infinite latency stands for a failure. */
    public void addOperation(Group group, Operation operation, double latencyMs) {
        latencies.add(operation, latencyMs);
        if (scope.covers(group, operation, Double.isInfinite(latencyMs))) {
            keep(latencyMs);
        }
    }

    /** Adds a session that has ended, by its slowest operation. */
    public void addSession(Group group, double latencyMs) {
        if (scope.coversSessions(group)) {
            keep(latencyMs);
        }
    }

    /** Adds a message or a round trip of a stream. It goes into the latencies too if it is {@code typical} of the whole. */
    public void addMessage(double latencyMs, boolean typical) {
        if (typical) {
            latencies.add(Operation.PUBLISH, latencyMs);
        }
        keep(latencyMs);
    }

    /** What was added since the last part must meet a threshold by itself. */
    public void endPart() {
        parts.add(sessions);
    }

    private void keep(double latencyMs) {
        if (sessions == slowestMs.length) {
            slowestMs = Arrays.copyOf(slowestMs, 2 * sessions);
        }
        slowestMs[sessions++] = latencyMs;
    }

    public int sessions() {
        return sessions;
    }

    /** The share of sessions whose every operation succeeded within the threshold, in the worst part; 0 where there is no session. */
    public double shareWithin(double thresholdMs) {
        double least = sessions == 0 ? 0 : 1;
        for (int part = 0, from = 0; from < sessions; part++) {
            int to = part < parts.size() ? parts.get(part) : sessions;
            int within = 0;
            for (int i = from; i < to; i++) {
                within += slowestMs[i] <= thresholdMs ? 1 : 0;
            }
            least = Math.min(least, (double) within / (to - from));
            from = to;
        }
        return least;
    }

    /** The threshold that this share of the sessions met. */
    public double thresholdMetBy(double share) {
        return Percentiles.leastCovering(Arrays.copyOf(slowestMs, sessions), share);
    }

    public Latencies latencies() {
        return latencies;
    }
}
