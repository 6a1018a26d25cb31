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
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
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
import org.brokercast.model.learning.PredictionTime;
import org.jspecify.annotations.Nullable;

/** Fits and scores the models. A configuration is the list of its repeats. */
final class ModelScoring {
    private static final Duration TIMED_ROUND = Duration.ofMillis(5);
    private static final Duration USUAL_TIME = Duration.ofMinutes(1);

    final List<Analysis.Score> scores = new ArrayList<>();
    final Map<String, List<List<Double>>> surfaces = new LinkedHashMap<>();

    private final Design design;
    private final List<Operator> subjects;
    private final List<List<Measurement>> configurations;
    private final Progress progress;
    private final Countdown time = new Countdown(USUAL_TIME);

    /** A model of all configurations and, for each of them, one that never saw it. */
    private record Fitted<M>(M model, List<M> without, double buildSeconds) {}

    ModelScoring(Design design, List<List<Measurement>> configurations, Progress progress) {
        this.design = design;
        this.subjects = design.subjects();
        this.configurations = configurations;
        this.progress = progress;
    }

    NodeModel fit(List<Form> networks) {
        if (design.plan() == Design.Plan.GRID) {
            Map<Form, DoubleBinaryOperator> fitted = new HashMap<>();
            Consumer<Form> fit =
                    form -> fitted.put(form, score(form, form.name(), Observed::processingMs, Observed::balance));
            Form.regressions().forEach(fit);
            Form best = Form.regressions()
                    .get(scores.indexOf(
                            Collections.max(scores, Comparator.comparingDouble(Analysis.Score::r2HeldOut))));
            draw(best, Objects.requireNonNull(fitted.get(best)));
            networks.forEach(fit);
            draw(Form.NETWORK, Objects.requireNonNull(fitted.get(Form.NETWORK)));
            score(Form.NETWORK, Analysis.RUNNING_TIME, Observed::runningMs, Observed::balance);
            score(Form.NETWORK, Analysis.RATE_ALONE, Observed::processingMs, seen -> 1);
        }
        return scoreNode();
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

    /** Of a model of the neighbour's {@code response}, from the first operator's rate and {@code balance}. */
    private DoubleBinaryOperator score(
            Form form, String name, ToDoubleFunction<Observed> response, ToDoubleFunction<Observed> balance) {
        List<Operator> neighbour = subjects.subList(1, 2);
        Function<List<List<Measurement>>, double[][]> inputs = some -> some.stream()
                .map(repeats -> new double[] {
                    mean(repeats, subjects.get(0), Observed::rate), mean(repeats, subjects.get(0), balance)
                })
                .toArray(double[][]::new);
        Fitted<DoubleBinaryOperator> fitted =
                fit(name, some -> form.fit(inputs.apply(some), means(some, neighbour, response), design.seed()));
        double[][] rows = inputs.apply(configurations);
        double micros = PredictionTime.micros(
                i -> fitted.model.applyAsDouble(rows[i][0], rows[i][1]), rows.length, TIMED_ROUND);
        add(
                name,
                fitted,
                neighbour,
                response,
                micros,
                (model, i) -> DoubleStream.of(model.applyAsDouble(rows[i][0], rows[i][1])));
        return fitted.model;
    }

    private NodeModel scoreNode() {
        Fitted<NodeModel> fitted = fit(
                "the node's model",
                some -> NodeModel.fit(
                        some.stream()
                                .flatMap(List::stream)
                                .map(run -> run.example(subjects))
                                .toList(),
                        design.origin(),
                        design.seed()));
        List<List<Demand>> questions = configurations.stream()
                .map(repeats -> repeats.get(0).example(subjects).demands())
                .toList();
        double micros = PredictionTime.micros(
                i -> fitted.model.predict(questions.get(i)).get(0).latencyMs(), questions.size(), TIMED_ROUND);
        add(
                Analysis.NODE,
                fitted,
                subjects,
                Observed::processingMs,
                micros,
                (model, i) -> model.predict(questions.get(i)).stream().mapToDouble(NodeModel.Times::processingMs));
        add(
                Analysis.NODE_LATENCY,
                fitted,
                subjects,
                Observed::latencyMs,
                micros,
                (model, i) -> model.predict(questions.get(i)).stream().mapToDouble(NodeModel.Times::latencyMs));
        return fitted.model;
    }

    private <M> Fitted<M> fit(String name, Function<List<List<Measurement>>, M> fit) {
        progress.update("Fitting " + name, time.left());
        // The held-out fits come first, so that the timed one loads no classes.
        List<M> without = Folds.without(configurations, design.seed(), fit);
        Countdown building = new Countdown(Duration.ZERO);
        M model = fit.apply(configurations);
        return new Fitted<>(model, without, Units.toMs(building.spent()) / 1000);
    }

    /** {@code predict} gives a model's answer for each of the operators, in the configuration at an index. */
    private <M> void add(
            String name,
            Fitted<M> fitted,
            List<Operator> operators,
            ToDoubleFunction<Observed> response,
            double micros,
            BiFunction<M, Integer, DoubleStream> predict) {
        double[] actual = means(configurations, operators, response);
        ToDoubleFunction<IntFunction<M>> r2 = models -> Accuracy.of(
                        actual,
                        IntStream.range(0, configurations.size())
                                .boxed()
                                .flatMapToDouble(i -> predict.apply(models.apply(i), i))
                                .toArray())
                .r2();
        scores.add(new Analysis.Score(
                name,
                r2.applyAsDouble(i -> fitted.model),
                r2.applyAsDouble(fitted.without::get),
                ceiling(operators, response),
                fitted.buildSeconds,
                1000 * micros));
    }

    private @Nullable Double ceiling(List<Operator> operators, ToDoubleFunction<Observed> response) {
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

    private static double[] means(
            List<List<Measurement>> some, List<Operator> operators, ToDoubleFunction<Observed> value) {
        return some.stream()
                .flatMapToDouble(repeats -> operators.stream().mapToDouble(operator -> mean(repeats, operator, value)))
                .toArray();
    }

    private static double mean(List<Measurement> repeats, Operator operator, ToDoubleFunction<Observed> value) {
        return repeats.stream()
                .map(run -> run.of(operator))
                .mapToDouble(value)
                .average()
                .orElseThrow();
    }
}
