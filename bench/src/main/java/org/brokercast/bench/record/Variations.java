package org.brokercast.bench.record;

import java.util.SplittableRandom;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Questions;

/** An endless, evenly spread sequence of loads, think times and operation mixes around a knee. */
final class Variations {
    private static final double LEAST_LOAD = 0.5;

    private static final double GOLDEN_RATIO = 0.6180339887;
    private static final double[] THINK_FACTORS = {1, 0.4, 0.7, 1, 0.5, 1.4, 0.4};
    private static final int MIX_EVERY = 3;
    private static final double MIX_SPREAD = 0.8;
    private static final int SELECT_EVERY = 4;

    /** Fewer clients than this hardly ever meet on one of many topics. */
    private static final int FEW_CLIENTS = 10;

    private final Recorder recorder;
    private final int knee;
    private final SplittableRandom random;
    private int count;

    Variations(Recorder recorder, int knee) {
        this.recorder = recorder;
        this.knee = knee;
        this.random = new SplittableRandom(recorder.settings().seed());
    }

    /** The profile at the think times of the next case. */
    Profile nextPace() {
        return recorder.levelProfile().slower(THINK_FACTORS[count % THINK_FACTORS.length]);
    }

    double nextOperationsPerMs() {
        return Math.max(1, nextLoad() * knee) * recorder.levelProfile().pace();
    }

    /** Relative to the knee. */
    private double nextLoad() {
        return LEAST_LOAD * Math.pow(Questions.HEAVIEST_EXPLORED / LEAST_LOAD, (0.97 + count * GOLDEN_RATIO) % 1);
    }

    /** Records the next case, in about {@code totalMs}. */
    void recordNext(double totalMs) {
        Profile base = recorder.levelProfile();
        Profile profile = nextPace();
        if (count % MIX_EVERY == MIX_EVERY - 1) {
            profile = profile.mixed(weights -> weights.times(factor(), factor(), factor(), factor()));
        }
        if (knee < FEW_CLIENTS && count % 2 == 0) {
            profile = profile.atMostTopics(2 * knee);
        }
        double load = nextLoad();
        Role role = count % SELECT_EVERY == SELECT_EVERY - 1 ? Role.SELECT : Role.TRAIN;
        count++;
        recorder.run(role, Loads.equivalent(load * knee, base, profile), profile, Loads.measureMs(profile, totalMs));
    }

    private double factor() {
        return Math.exp(random.nextDouble(-MIX_SPREAD, MIX_SPREAD));
    }
}
