package org.brokercast.model.recording;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Profile;

/**
 * Scores the history of one real or simulated run: the slowest operation of each session that counts, and the latencies
 * of those sessions' operations. A session counts once all its operations are in, in any order, or one has failed.
 */
public final class Score {
    private final int length;
    private final Latencies latencies;
    private final Map<Long, double[]> openSessions = new HashMap<>();
    private double[] slowestMs = new double[64];
    private int sessions;

    public Score(Profile profile) {
        this(profile, new Latencies());
    }

    /** A score that adds to latencies which it shares with other runs. */
    public Score(Profile profile, Latencies latencies) {
        this.length = profile.length();
        this.latencies = latencies;
    }

    /** Adds a row of a real run. */
    public void add(Row row) {
        if (row.place().phase() != Phase.MEASURE) {
            return;
        }
        double latencyMs = row.outcome().success() ? row.outcome().durationMs() : Double.POSITIVE_INFINITY;
        addOperation(row.operation(), latencyMs);
        long key = (long) row.place().client() << Integer.SIZE | row.place().session();
        double[] slowestAndMissing = openSessions.computeIfAbsent(key, k -> new double[] {0, length});
        slowestAndMissing[0] = Math.max(slowestAndMissing[0], latencyMs);
        slowestAndMissing[1] -=
                row.outcome().success() ? 1 : length - row.place().step();
        if (slowestAndMissing[1] == 0) {
            openSessions.remove(key);
            addSession(slowestAndMissing[0]);
        }
    }

    /** Adds an operation of a session that counts; an infinite latency stands for a failure. */
    public void addOperation(Operation operation, double latencyMs) {
        latencies.add(operation, latencyMs);
    }

    /** Adds a session that has ended, by its slowest operation. */
    public void addSession(double latencyMs) {
        if (sessions == slowestMs.length) {
            slowestMs = Arrays.copyOf(slowestMs, 2 * sessions);
        }
        slowestMs[sessions++] = latencyMs;
    }

    public int sessions() {
        return sessions;
    }

    /** The share of sessions whose every operation succeeded within the threshold; 0 where there is no session. */
    public double shareWithin(double thresholdMs) {
        int within = 0;
        for (int i = 0; i < sessions; i++) {
            if (slowestMs[i] <= thresholdMs) {
                within++;
            }
        }
        return sessions == 0 ? 0 : (double) within / sessions;
    }

    /** The threshold that this share of the sessions met. */
    public double thresholdMetBy(double share) {
        double[] sorted = Arrays.copyOf(slowestMs, sessions);
        Arrays.sort(sorted);
        return sorted[Math.max(0, (int) Math.ceil(share * sessions) - 1)];
    }

    public Latencies latencies() {
        return latencies;
    }
}
