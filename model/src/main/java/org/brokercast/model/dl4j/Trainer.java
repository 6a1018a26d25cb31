package org.brokercast.model.dl4j;

import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.neural.Scaling;
import org.nd4j.linalg.factory.Nd4j;

/** Trains a network in batches, and stops early. */
public final class Trainer {
    private static final int BATCH = 256;
    private static final int BATCHES_PER_ROUND = 150;
    private static final int MOST_ROUNDS = 60;
    private static final int PATIENCE_ROUNDS = 4;
    private static final int MOST_WATCHED_ROWS = 10_000;
    private static final int BLOCKS = 100;
    private static final int WATCH_EVERY = 8;

    final Scaling scaling;
    final Graph graph;
    private final ModelKind kind;
    private final Dataset rows;
    private final int steps;
    private final boolean byLot;
    private final Random random;

    Trainer(ModelKind kind, Dataset rows, Learning learning, long seed) {
        this.kind = kind;
        this.byLot = learning.asThesis();
        this.rows = rows;
        this.steps = kind.sequential() ? learning.steps() : 1;
        this.scaling = Scaling.of(rows);
        this.random = new Random(seed);
        this.graph = build(
                () -> kind == ModelKind.GRU ? new GruGraph(learning, seed) : new DenseGraph(learning, steps, seed));
    }

    /** One at a time, since DL4J draws the first weights from a shared generator. */
    static synchronized <T extends Graph> T build(Supplier<T> graph) {
        // JavaCPP would ask the system for our memory use at every native allocation, which is an eighth of a step.
        System.getProperties().putIfAbsent("org.bytedeco.javacpp.maxPhysicalBytes", "0");
        System.getProperties().putIfAbsent("opexec", OperandKeepingExecutioner.class.getName());
        // Batches this small train faster on one thread, and spinning threads crawl on a busy machine.
        Nd4j.getEnvironment().setMaxThreads(1);
        Nd4j.getEnvironment().setMaxMasterThreads(1);
        Nd4j.factory().blas().setMaxThreads(1);
        return graph.get();
    }

    /** Trains until the error on watched rows stops falling, or the budget is spent, and returns the best network. An interrupt ends it likewise, and stays set for the caller. */
    public static Predictor train(
            ModelKind kind, Dataset rows, Learning learning, long seed, Duration budget, Progress progress) {
        Countdown clock = new Countdown(budget);
        return new Trainer(kind, rows, learning, seed).fit(clock, progress);
    }

    Predictor fit(Countdown budget, Progress progress) {
        // Whole stretches are watched, since single rows share their stalls with rows that are learned from.
        // The thesis's way is scored on single rows, so it is stopped by single rows too.
        int blocks = byLot ? rows.size() : Math.min(BLOCKS, rows.size());
        IntPredicate isWatched = row -> (long) row * blocks / rows.size() % WATCH_EVERY == 1;
        Dataset learned = rows.part(isWatched.negate());
        Dataset stretches = rows.part(isWatched);
        Dataset watched = stretches.part(row -> random.nextInt(stretches.size()) < MOST_WATCHED_ROWS);
        Predictor best = graph.snapshot(scaling);
        double bestError = Double.POSITIVE_INFINITY;
        int bestRound = 0;
        for (int round = 0; round < MOST_ROUNDS && round <= bestRound + PATIENCE_ROUNDS; round++) {
            String activity = "Training " + kind + ", round " + (round + 1);
            learnRound(learned, budget, () -> progress.update(activity, budget.left()));
            Predictor current = graph.snapshot(scaling);
            if (round == 0 && ended(budget)) {
                return current;
            }
            double error = Accuracy.of(watched, watched.predictions(current)).mse();
            if (error < bestError) {
                best = current;
                bestError = error;
                bestRound = round;
            }
            if (ended(budget)) {
                break;
            }
        }
        return best;
    }

    private static boolean ended(Countdown budget) {
        return budget.expired() || Thread.currentThread().isInterrupted();
    }

    void learnRound(Dataset learned, Countdown budget, Runnable beforeBatch) {
        for (int batch = 0; batch < BATCHES_PER_ROUND && !(batch > 0 && ended(budget)); batch++) {
            beforeBatch.run();
            int[] chosen = random.ints(BATCH, 0, learned.size()).toArray();
            graph.learn(
                    Arrays.stream(chosen)
                            .mapToObj(row -> scaling.inputs(learned.trail(row, steps), steps))
                            .toArray(float[][]::new),
                    Arrays.stream(chosen)
                            .mapToObj(row -> new float[] {scaling.target(learned.cost(row))})
                            .toArray(float[][]::new));
        }
    }
}
