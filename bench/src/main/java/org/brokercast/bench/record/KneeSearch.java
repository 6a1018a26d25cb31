package org.brokercast.bench.record;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.brokercast.model.Countdown;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.search.Ladder;
import org.brokercast.smc.search.Limit;
import org.brokercast.smc.search.LimitSearch;
import org.brokercast.smc.search.Probe;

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

    private final Recorder recorder;
    private final Countdown budget;
    private final Map<Operation, Double> stallsMs = new EnumMap<>(Operation.class);

    private record Seen(boolean stalled, boolean lagged) {}

    private KneeSearch(Recorder recorder, Duration budget) {
        this.recorder = recorder;
        this.budget = new Countdown(budget);
    }

    /** The number of clients around which to record. The recording names it as its knee only if the broker stalled there. */
    static int find(Recorder recorder, Duration budget) {
        return new KneeSearch(recorder, budget).search();
    }

    private int search() {
        Profile profile = recorder.levelProfile();
        Profile quick = profile.sessionMs() <= QUICK_SESSION_MS
                ? profile
                : profile.slower(QUICK_SESSION_MS / profile.sessionMs());
        int least = profile.leastClients();
        int most = Loads.whole(MOST_CLIENTS);
        int mostQuick = Loads.equivalent(most, profile, quick);
        Limit<Seen> rough = LimitSearch.rough(new Ladder(least, least, mostQuick, 3.5, 1.4, true), probe(quick));
        if (Double.isInfinite(rough.ceiling())) {
            return noKnee(Loads.equivalent(rough.met(), quick, profile), rough.met() >= mostQuick);
        }
        int guess = Loads.equivalent(middle(rough), quick, profile);
        Limit<Seen> fine = budget.expired()
                ? new Limit<>(List.of())
                : LimitSearch.noisy(new Ladder(least, guess, most, 1.35, 1.1, true), probe(profile));
        if (fine.met() >= most) {
            return noKnee(most, true);
        }
        boolean turned = Double.isFinite(fine.ceiling());
        int knee = Loads.whole(turned ? middle(fine) : Math.max(guess, fine.met()));
        Limit<Seen> deciding = turned ? fine : rough;
        if (deciding.runs().stream()
                .anyMatch(run -> run.load() == deciding.ceiling() && run.outcome() == Probe.Outcome.UNCLEAR)) {
            recorder.warn("The knee near " + knee
                    + " clients is the recorder's: it gave out before the broker did. Cap the broker to find its own.");
        } else {
            recorder.setKnee(knee);
            recorder.note("The broker begins to stall at about " + Units.counted(knee, "client")
                    + ", which is called its knee.");
        }
        return knee;
    }

    /** Between the most that kept up and the fewest that stalled, or a little below those where none kept up. */
    private static double middle(Limit<Seen> limit) {
        return Math.sqrt((limit.met() > 0 ? limit.met() : limit.ceiling() / 2) * limit.ceiling());
    }

    private int noKnee(int clients, boolean atTheLimit) {
        recorder.warn("No knee was found: the broker kept up with the load of " + clients + " clients, the most that "
                + (atTheLimit
                        ? "explore tries. Shorten " + Setting.THINK + ", or cap the broker."
                        : "there was time to try. Allow more time."));
        return Loads.whole(clients / 1.5);
    }

    private Probe<Seen> probe(Profile profile) {
        return new Probe<>() {
            @Override
            public Seen run(double clients, boolean confirming) {
                return tryOnce((int) clients, profile);
            }

            @Override
            public Outcome outcome(Seen seen) {
                return !seen.stalled ? Outcome.MET : seen.lagged ? Outcome.UNCLEAR : Outcome.MISSED;
            }

            /** A pause of the whole machine stalls the recorder too, and passes. */
            @Override
            public boolean mayBeHiccup(Seen seen) {
                return seen.lagged;
            }

            /** A knee only centres a recording, so no time is kept for confirming it. */
            @Override
            public int runsLeft() {
                return budget.expired() ? 0 : Integer.MAX_VALUE;
            }
        };
    }

    private Seen tryOnce(int clients, Profile profile) {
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
        return new Seen(
                slow >= STALLED_SHARE * answered || seen.result().saturated(),
                seen.result().lagged());
    }
}
