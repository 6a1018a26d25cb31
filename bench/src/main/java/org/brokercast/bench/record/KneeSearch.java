package org.brokercast.bench.record;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;

/**
 * Finds the knee: the number of clients at which one operation in twenty is stalled. It brackets the knee in short
 * cases with short think times, then homes in under the real profile.
 */
final class KneeSearch {
    private static final double STALLED_SHARE = 0.05;
    private static final double STALL_MS = 10;
    private static final double STALL_IN_IDLE_MEDIANS = 3;
    private static final double QUICK_SESSION_MS = 500;
    private static final int MOST_CLIENTS = 5000;
    private static final int BISECTIONS = 2;
    private static final int GROWTH = 3;

    private final Recorder recorder;
    private final Countdown budget;
    private final Map<Operation, Double> stallsMs = new EnumMap<>(Operation.class);
    private boolean lastLagged;
    private boolean recorderGaveOut;

    private KneeSearch(Recorder recorder, Duration budget) {
        this.recorder = recorder;
        this.budget = new Countdown(budget);
    }

    /** The number of clients around which to record. The recording names it as its knee only if the broker stalled there. */
    static int find(Recorder recorder, Duration budget) {
        return new KneeSearch(recorder, budget).search();
    }

    private int search() {
        Profile profile = recorder.settings().profile();
        Profile quick = profile.sessionMs() <= QUICK_SESSION_MS
                ? profile
                : profile.slower(QUICK_SESSION_MS / profile.sessionMs());
        int most = Loads.equivalent(Loads.whole(MOST_CLIENTS), profile, quick);
        int below = 0;
        int above = profile.leastClients();
        while (!stalls(above, quick)) {
            if (above >= most || budget.expired()) {
                return noKnee(Loads.equivalent(above, quick, profile), above >= most);
            }
            below = above;
            above = Math.min(most, GROWTH * above + 1);
        }
        for (int i = 0; i < BISECTIONS && above - below > 1 && !budget.expired(); i++) {
            int middle = Loads.whole(Math.sqrt((double) below * above));
            if (stalls(middle, quick)) {
                above = middle;
            } else {
                below = middle;
            }
        }
        int guess = Loads.equivalent(Math.sqrt(Math.max(below, 0.5) * above), quick, profile);
        Staircase staircase = new Staircase(guess, 1.35, 1.15, 1.06);
        while (!staircase.settled() && !budget.expired() && staircase.clients() <= MOST_CLIENTS) {
            int clients = staircase.clients();
            staircase.step(stalls(clients, profile));
            if (staircase.clients() > MOST_CLIENTS) {
                return noKnee(clients, true);
            }
        }
        int knee = staircase.clients();
        if (recorderGaveOut) {
            recorder.warn("The knee near " + knee
                    + " clients is the recorder's: it gave out before the broker did. Cap the broker to find its own.");
        } else {
            recorder.setKnee(knee);
            recorder.note("The broker begins to stall at about " + Units.counted(knee, "client")
                    + ", which is called its knee.");
        }
        return knee;
    }

    private int noKnee(int clients, boolean atTheLimit) {
        recorder.warn("No knee was found: the broker kept up with the load of " + clients + " clients, the most that "
                + (atTheLimit
                        ? "explore tries. Shorten --think, or cap the broker."
                        : "there was time to try. Allow more time."));
        return Loads.whole(clients / 1.5);
    }

    private boolean stalls(int clients, Profile profile) {
        // A pause of the whole machine stalls the recorder too, and passes. One such case must not end the search.
        boolean stalled = stallsOnce(clients, profile) && (!lastLagged || stallsOnce(clients, profile));
        if (stalled) {
            recorderGaveOut = lastLagged;
        }
        return stalled;
    }

    private boolean stallsOnce(int clients, Profile profile) {
        Observation seen =
                recorder.run(Role.TRAIN, clients, profile, Math.max(1500, Math.min(profile.sessionMs(), 3000)));
        double answered = 0;
        double slow = 0;
        for (Operation operation : Operation.ALL) {
            Latencies.Distribution latencies = seen.score().latencies().of(operation);
            if (operation != Operation.DISCONNECT && latencies.count() > 0) {
                // Each operation has its own idle latency: a connect through TLS or Paho is slow without any stall.
                double stallMs = stallsMs.computeIfAbsent(
                        operation, first -> STALL_MS + STALL_IN_IDLE_MEDIANS * latencies.percentileMs(50));
                answered += (double) latencies.count();
                slow += (double) latencies.count() * latencies.shareOver(stallMs);
            }
        }
        lastLagged = seen.result().lagged();
        return slow >= STALLED_SHARE * answered || seen.result().saturated();
    }
}
