package org.brokercast.smc.train;

import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.dl4j.Trainer;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Split;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Score;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.family.ModelFamily;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.sim.CachedPredictor;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Server;
import org.brokercast.smc.sim.Simulator;

/** Whether the thesis's network forecasts better than {@code queue} alone, when it learns the factor by which {@code queue} is off. */
public final class ResidualStudy {
    private static final long SEED = 1;
    private static final long SESSIONS = 6000;
    private static final double MOST_FACTOR = 4;
    private static final Duration TRAINING = Duration.ofMinutes(1);

    private ResidualStudy() {}

    /** The property {@code recording} names a folder of {@code validate}, on whose test cases both are scored. */
    public static void run(Path unused, PrintStream out) {
        Recording recording = Recording.open(Path.of(Objects.requireNonNull(
                System.getProperty("recording"), "Name a folder of 'validate' with -Drecording=DIR.")));
        StoredModel stored = new Training(recording, Learning.DEFAULT, SEED, Progress.SILENT)
                .fit(ModelKind.QUEUE, Budget.unlimited())
                .model();
        ModelFamily family = ModelFamily.of(ModelKind.QUEUE);
        Simulator queue = family.simulator(stored, "queue");
        Dataset ratios = ratios(
                Split.of(recording, Learning.DEFAULT, SEED, Progress.SILENT).training(),
                family.operationCosts(stored, "queue", SEED).mean());
        Predictor factor = new CachedPredictor(
                Trainer.train(ModelKind.MLP, ratios, Learning.DEFAULT, SEED, TRAINING, Progress.SILENT));
        List<TestPair> pairs = TestPair.of(recording.observations());
        out.println(Units.format(
                "On the informative points, queue is %.3f off, and %.3f with the network.",
                error(queue, pairs), error(queue.with(corrected(queue.model(), factor)), pairs)));
    }

    private static Dataset ratios(Dataset rows, Predictor queue) {
        Dataset.Builder ratios = new Dataset.Builder(Learning.DEFAULT.inputs());
        for (int row = 0; row < rows.size(); row++) {
            Trail trail = rows.trail(row, 1);
            double expectedMs = queue.predict(trail);
            ratios.add(trail.operation(), trail.features(), expectedMs > 0 ? rows.cost(row) / expectedMs : 1, 0, row);
        }
        return ratios.build();
    }

    private record Begun(double atMs, double factor) {}

    /** An answer cannot come before the moment at which the queue gives it. */
    private static CostModel corrected(CostModel queue, Predictor factor) {
        return context -> {
            Map<Integer, Begun> begun = new HashMap<>();
            double[] clockMs = {0};
            Server inner = queue.start(new Server.Context(
                    context.roster(), context.slowness(), context.random(), (ticket, endMs) -> {
                        Begun own = Objects.requireNonNull(begun.remove(ticket));
                        context.answers().at(ticket, Math.max(clockMs[0], own.atMs + own.factor * (endMs - own.atMs)));
                    }));
            return new Server() {
                @Override
                public void submit(int ticket, int client, Operation operation, Features features, double nowMs) {
                    double learned = factor.predict(Trail.of(operation, features));
                    clockMs[0] = nowMs;
                    begun.put(ticket, new Begun(nowMs, Math.max(1 / MOST_FACTOR, Math.min(MOST_FACTOR, learned))));
                    inner.submit(ticket, client, operation, features, nowMs);
                }

                @Override
                public double nextMs() {
                    return inner.nextMs();
                }

                @Override
                public void advance() {
                    clockMs[0] = inner.nextMs();
                    inner.advance();
                }
            };
        };
    }

    private static double error(Simulator simulator, List<TestPair> pairs) {
        DoubleSummaryStatistics errors = new DoubleSummaryStatistics();
        for (TestPair pair : pairs) {
            Score score = simulator
                    .run(new Simulator.Task(Schedule.counted(pair.first().of().roster(), SESSIONS), 1, SEED))
                    .score();
            Trial.THRESHOLDS_MS.stream()
                    .filter(withinMs -> Trial.informative(pair.shareWithin(withinMs)))
                    .forEach(withinMs ->
                            errors.accept(Math.abs(score.shareWithin(withinMs) - pair.shareWithin(withinMs))));
        }
        return errors.getAverage();
    }
}
