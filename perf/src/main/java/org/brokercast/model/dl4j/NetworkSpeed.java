package org.brokercast.model.dl4j;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.PredictionTime;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** The 11-256-128-64-1 network's speed. It stands in the trainer's package, to reach DL4J's own prediction. */
public final class NetworkSpeed {
    private static final int ROWS = 150 * 256;
    private static final int ROUNDS = 8;
    private static final String SCIKIT = """
            import sys, time, numpy
            from sklearn.neural_network import MLPRegressor
            x = numpy.random.rand(int(sys.argv[1]), 11).astype("float32")
            network, seconds = MLPRegressor((256, 128, 64), batch_size=256), []
            for _ in range(int(sys.argv[2])):
                start = time.perf_counter()
                network.partial_fit(x, x[:, 5] * x[:, 6])
                seconds.append(time.perf_counter() - start)
            print(len(x) / min(seconds))
            """;

    private NetworkSpeed() {}

    public static void run(Path folder, PrintStream out) throws IOException {
        Dataset rows = rows();
        Trainer trainer = new Trainer(ModelKind.MLP, rows, Learning.DEFAULT, 1);
        double ours = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Countdown time = new Countdown(Duration.ofHours(1));
            trainer.learnRound(rows, time, () -> {});
            ours = Math.max(ours, 1000.0 * ROWS / Units.toMs(time.spent()));
        }
        List<Trail> trails =
                IntStream.range(0, 100).mapToObj(row -> rows.trail(row, 1)).toList();
        double plain = PredictionTime.microsPerPrediction(trainer.graph.snapshot(trainer.scaling), trails);
        double dl4j = Double.POSITIVE_INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            dl4j = Math.min(
                    dl4j,
                    PredictionTime.microsPerPrediction(
                            trail -> trainer.graph.output(trainer.scaling.inputs(trail, 1)), trails));
        }
        out.println(Units.format(
                "One prediction: %.0f times as fast as DL4J's output() (%.1f and %.0f µs)", dl4j / plain, plain, dl4j));

        ProcessBuilder python = new ProcessBuilder(
                        "/usr/bin/python3", "-c", SCIKIT, Integer.toString(ROWS), Integer.toString(ROUNDS))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        python.environment().putAll(Map.of("OMP_NUM_THREADS", "1", "OPENBLAS_NUM_THREADS", "1"));
        String answer = new String(python.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (answer.isBlank()) {
            throw new IOException("Install Debian's python3-sklearn and libopenblas0.");
        }
        double scikit = Double.parseDouble(answer);
        out.println(Units.format(
                "Training: %.2f times scikit-learn's speed (%.0f and %.0f rows a second)",
                ours / scikit, ours, scikit));
    }

    private static Dataset rows() {
        Random random = new Random(1);
        Dataset.Builder rows = new Dataset.Builder(Learning.DEFAULT.inputs());
        for (int i = 0; i < ROWS; i++) {
            Features features = new Features();
            Learning.DEFAULT.inputs().forEach(input -> features.set(input, random.nextInt(100)));
            rows.add(
                    Operation.ALL.get(i % Operation.ALL.size()),
                    features,
                    (double) features.get(Feature.ACTIVE_REQUESTS) * (double) features.get(Feature.CLIENTS),
                    0,
                    i);
        }
        return rows.build();
    }
}
