package org.brokercast.cep.experiment;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.Folds;
import org.brokercast.cep.predict.Form;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.learning.Accuracy;
import org.jspecify.annotations.Nullable;

/** Fits and scores the models. A configuration is the list of its repeats. */
final class ModelScoring {
    /** The name of the score of the node's model, which is the last to be fitted. */
    static final String NODE = "node";

    private static final int TIMED_PREDICTIONS = 50_000;
    private static final int TIMED_ROUNDS = 3;
    private static final Duration USUAL_TIME = Duration.ofMinutes(1);

    final List<Analysis.Score> scores = new ArrayList<>();
    final Map<String, List<List<Double>>> surfaces = new LinkedHashMap<>();

    private final Design design;
    private final List<Operator> subjects;
    private final Progress progress;
    private final Countdown time = new Countdown(USUAL_TIME);

    ModelScoring(Design design, Progress progress) {
        this.design = design;
        this.subjects = design.subjects();
        this.progress = progress;
    }

    NodeModel fit(List<List<Measurement>> configurations, List<Form> networks) {
        if (design.plan() == Design.Plan.GRID) {
            Map<Form, DoubleBinaryOperator> fitted = new HashMap<>();
            Form.regressions()
                    .forEach(form -> fitted.put(
                            form, score(form, form.name(), Observed::processingMs, configurations, this::regressors)));
            Form best = Form.regressions()
                    .get(scores.indexOf(
                            Collections.max(scores, Comparator.comparingDouble(Analysis.Score::r2HeldOut))));
            draw(best, Objects.requireNonNull(fitted.get(best)));
            networks.forEach(form -> fitted.put(
                    form, score(form, form.name(), Observed::processingMs, configurations, this::regressors)));
            draw(Form.NETWORK, Objects.requireNonNull(fitted.get(Form.NETWORK)));
            score(Form.NETWORK, Analysis.RUNNING_TIME, Observed::runningMs, configurations, this::regressors);
            score(Form.NETWORK, Analysis.RATE_ALONE, Observed::processingMs, configurations, repeats ->
                    new double[] {regressors(repeats)[0], 1});
        }
        return scoreNode(configurations);
    }

    private void draw(Form form, DoubleBinaryOperator model) {
        surfaces.put(
                form.name(),
                design.balances().stream()
                        .map(score -> design.rates().stream()
                                .map(rate -> model.applyAsDouble(rate, score))
                                .toList())
                        .toList());
    }

    private static double mean(List<Measurement> repeats, Operator operator, ToDoubleFunction<Observed> value) {
        return repeats.stream()
                .map(run -> run.of(operator))
                .mapToDouble(value)
                .average()
                .orElseThrow();
    }

    private double[] regressors(List<Measurement> repeats) {
        return new double[] {
            mean(repeats, subjects.get(0), Observed::rate), mean(repeats, subjects.get(0), Observed::balance)
        };
    }

    private DoubleBinaryOperator score(
            Form form,
            String name,
            ToDoubleFunction<Observed> response,
            List<List<Measurement>> configurations,
            Function<List<Measurement>, double[]> inputs) {
        progress.update("Fitting " + name, time.left());
        List<Operator> neighbour = subjects.subList(1, 2);
        Function<List<List<Measurement>>, DoubleBinaryOperator> fit = some -> form.fit(
                some.stream().map(inputs).toArray(double[][]::new), means(some, neighbour, response), design.seed());
        // The held-out fits come first, so that the timed one loads no classes.
        List<Double> heldOut = Folds.predict(configurations, design.seed(), some -> {
            DoubleBinaryOperator model = fit.apply(some);
            return repeats -> model.applyAsDouble(inputs.apply(repeats)[0], inputs.apply(repeats)[1]);
        });
        Countdown building = new Countdown(Duration.ZERO);
        DoubleBinaryOperator model = fit.apply(configurations);
        double buildSeconds = Units.toMs(building.spent()) / 1000;
        double[][] rows = configurations.stream().map(inputs).toArray(double[][]::new);
        IntToDoubleFunction prediction = i -> model.applyAsDouble(rows[i][0], rows[i][1]);
        double[] actual = means(configurations, neighbour, response);
        scores.add(new Analysis.Score(
                name,
                r2(actual, IntStream.range(0, rows.length).mapToDouble(prediction)),
                r2(actual, heldOut.stream().mapToDouble(Double::doubleValue)),
                ceiling(configurations, neighbour, response),
                buildSeconds,
                nanosEach(prediction, rows.length)));
        return model;
    }

    private NodeModel scoreNode(List<List<Measurement>> configurations) {
        progress.update("Fitting the node's model", time.left());
        Function<List<List<Measurement>>, NodeModel> fit = some -> NodeModel.fit(
                some.stream()
                        .flatMap(List::stream)
                        .map(run -> run.example(subjects))
                        .toList(),
                design.origin(),
                design.seed());
        List<List<Demand>> questions =
                configurations.stream().map(this::question).toList();
        List<List<NodeModel.Times>> heldOut = Folds.predict(configurations, design.seed(), some -> {
            NodeModel model = fit.apply(some);
            return repeats -> model.predict(question(repeats));
        });
        Countdown building = new Countdown(Duration.ZERO);
        NodeModel model = fit.apply(configurations);
        double buildSeconds = Units.toMs(building.spent()) / 1000;
        double nanos = nanosEach(i -> model.predict(questions.get(i)).get(0).latencyMs(), questions.size());
        List<List<NodeModel.Times>> seen =
                questions.stream().map(model::predict).toList();
        for (boolean latency : List.of(false, true)) {
            ToDoubleFunction<Observed> response = latency ? Observed::latencyMs : Observed::processingMs;
            ToDoubleFunction<NodeModel.Times> predicted =
                    latency ? NodeModel.Times::latencyMs : NodeModel.Times::processingMs;
            double[] actual = means(configurations, subjects, response);
            scores.add(new Analysis.Score(
                    latency ? NODE + ", latency" : NODE,
                    r2(actual, seen.stream().flatMap(List::stream).mapToDouble(predicted)),
                    r2(actual, heldOut.stream().flatMap(List::stream).mapToDouble(predicted)),
                    ceiling(configurations, subjects, response),
                    buildSeconds,
                    nanos));
        }
        return model;
    }

    private static double r2(double[] actual, DoubleStream predicted) {
        return Accuracy.of(actual, predicted.toArray()).r2();
    }

    private List<Demand> question(List<Measurement> repeats) {
        return repeats.get(0).example(subjects).demands();
    }

    private static double[] means(
            List<List<Measurement>> configurations, List<Operator> operators, ToDoubleFunction<Observed> response) {
        return configurations.stream()
                .flatMapToDouble(
                        repeats -> operators.stream().mapToDouble(operator -> mean(repeats, operator, response)))
                .toArray();
    }

    private static @Nullable Double ceiling(
            List<List<Measurement>> configurations, List<Operator> operators, ToDoubleFunction<Observed> response) {
        IntFunction<double[]> repeat = i -> means(
                configurations.stream()
                        .map(repeats -> repeats.subList(i, i + 1))
                        .toList(),
                operators,
                response);
        return configurations.stream().anyMatch(repeats -> repeats.size() < 2)
                ? null
                : Accuracy.of(repeat.apply(1), repeat.apply(0)).r2();
    }

    /** The best of a few rounds, since the first ones also compile. */
    private static double nanosEach(IntToDoubleFunction prediction, int questions) {
        double best = Double.POSITIVE_INFINITY;
        for (int round = 0; round < TIMED_ROUNDS; round++) {
            long start = System.nanoTime();
            double sum = 0;
            for (int i = 0; i < TIMED_PREDICTIONS; i++) {
                sum += prediction.applyAsDouble(i % questions);
            }
            // Using the sum keeps the compiler from leaving the work out.
            best = Double.isNaN(sum) ? best : Math.min(best, (double) (System.nanoTime() - start) / TIMED_PREDICTIONS);
        }
        return best;
    }
}
