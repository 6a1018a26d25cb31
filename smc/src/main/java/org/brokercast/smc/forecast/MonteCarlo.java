package org.brokercast.smc.forecast;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Score;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.queue.ArrivalStream;
import org.brokercast.smc.queue.QueueModel;
import org.brokercast.smc.sim.Simulator;
import org.brokercast.smc.stats.Interval;
import org.jspecify.annotations.Nullable;

/**
 * Estimates probabilities from independent simulated runs. The sessions of one run stall together, so a run yields one
 * sample for each threshold: the fraction of its sessions that met it. The result does not depend on the threads.
 */
final class MonteCarlo {
    /** Operations to simulate between two reports of progress. */
    private static final int OPERATIONS_PER_BATCH = 500_000;

    private static final int STREAMED_RUNS_PER_CHUNK = 32;
    private static final int CHUNKS = Runtime.getRuntime().availableProcessors();

    private final Simulator simulator;
    private final int clients;
    private final Profile profile;
    private final List<Double> thresholdsMs;
    private final Scope scope;
    private final @Nullable ArrivalStream stream;
    private final Latencies latencies = new Latencies();
    private List<SummaryStatistics> angles = List.of();
    private long samples;
    private int finished;

    /** Follows every client. */
    MonteCarlo(Simulator simulator, int clients, Profile profile, Scope scope, List<Double> thresholdsMs) {
        this(simulator, profile.check(clients), profile, scope, thresholdsMs, null);
    }

    private MonteCarlo(
            Simulator simulator,
            int clients,
            Profile profile,
            Scope scope,
            List<Double> thresholdsMs,
            @Nullable ArrivalStream stream) {
        this.simulator = simulator;
        this.clients = clients;
        this.scope = scope.check(profile);
        this.profile = profile;
        this.thresholdsMs = thresholdsMs;
        this.stream = stream;
    }

    /** Simulates the clients' arrivals as a stream, during a peak that lasts. The simulator has a queue model. */
    static MonteCarlo streamed(
            Simulator simulator, int clients, Profile staged, Peak peak, Scope scope, List<Double> thresholdsMs) {
        Profile profile = peak.lasting(staged);
        return new MonteCarlo(
                simulator,
                clients,
                profile,
                scope,
                thresholdsMs,
                new ArrivalStream(simulator, (QueueModel) simulator.model(), Roster.ofFleet(profile, clients), peak));
    }

    /** Roughly, with the warm-up and the tidying. */
    static long operationsPerRun(int clients, int sessions, Profile profile) {
        return (3L * clients + sessions) * (profile.main().length() + 3);
    }

    /** How many runs of the last estimate had anything in the scope. */
    long samples() {
        return samples;
    }

    /** How many runs the last estimate had. */
    int finished() {
        return finished;
    }

    /** How the runs of the last estimate scattered at one threshold, as the variance of arcsin √p. */
    double angleVariance(int threshold) {
        return angles.get(threshold).getVariance();
    }

    /** The operations of all runs so far. */
    Latencies latencies() {
        return latencies;
    }

    /**
     * The mean fraction for each threshold, from fewer runs where {@code time} ends first. The first run may go on until
     * the simulator's own budget ends, and {@link Budget.Spent} is thrown if none has finished by then.
     *
     * @param sessions how many count in each run
     * @param slowness with {@code spread}, the mean and deviation of the logarithm of a run's slowness
     */
    double[] estimate(
            int runs, int sessions, double slowness, double spread, long seed, Progress progress, Budget time) {
        double[] sums = new double[thresholdsMs.size()];
        samples = 0;
        angles = Stream.generate(SummaryStatistics::new).limit(sums.length).toList();
        finished = 0;
        long base = new SplittableRandom(seed).nextLong();
        int batch = stream != null
                ? STREAMED_RUNS_PER_CHUNK * CHUNKS
                : (int) Math.max(CHUNKS, OPERATIONS_PER_BATCH / operationsPerRun(clients, sessions, profile));
        Countdown clock = new Countdown(Duration.ZERO);
        for (int done = 0; done < runs; done += batch) {
            boolean sampled = samples > 0;
            if ((sampled && time.over()) || simulator.budget().over()) {
                break;
            }
            double[][] fractions = new double[Math.min(batch, runs - done)][];
            long first = base + done;
            IntStream.range(0, CHUNKS)
                    .parallel()
                    .mapToObj(chunk -> {
                        Latencies own = new Latencies();
                        for (int i = chunk;
                                i < fractions.length && !((sampled || i > chunk) && time.over());
                                i += CHUNKS) {
                            SplittableRandom random = new SplittableRandom(first + i);
                            double factor = Math.exp(slowness + spread * random.nextGaussian());
                            fractions[i] = Budget.attempt(() -> run(sessions, factor, random.nextLong(), own))
                                    .orElse(null);
                        }
                        return own;
                    })
                    .forEachOrdered(latencies::addAll);
            for (double[] sample : fractions) {
                finished += sample == null ? 0 : 1;
                if (sample != null && sample.length > 0) {
                    Arrays.setAll(sums, t -> sums[t] + sample[t]);
                    samples++;
                    IntStream.range(0, sample.length).forEach(t -> angles.get(t).addValue(Interval.angle(sample[t])));
                }
            }
            Duration needed = clock.spent().multipliedBy(runs - finished).dividedBy(Math.max(1, finished));
            progress.update("Simulating " + clients + " clients", Collections.min(List.of(time.left(), needed)));
        }
        if (samples == 0) {
            simulator.budget().check();
            throw new InputException("No simulated run had any " + scope.phrase()
                    + ". Give them a larger weight or share in the profile.");
        }
        return Arrays.stream(sums).map(sum -> sum / (double) samples).toArray();
    }

    private double[] run(int sessions, double slowness, long seed, Latencies into) {
        Score score = stream != null
                ? stream.run(scope, slowness, seed, into)
                : simulator
                        .run(
                                new Simulator.Task(
                                        Schedule.counted(new Roster(profile, clients), sessions), slowness, seed),
                                scope,
                                into,
                                Simulator.Witness.NONE)
                        .score();
        return score.sessions() == 0
                ? new double[0]
                : thresholdsMs.stream().mapToDouble(score::shareWithin).toArray();
    }
}
