package org.brokercast.app.cep;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Design;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.Units;

/**
 * How the neighbour's processing time follows one of the first operator's two inputs while the other stays, beside the same from Glaub's thesis.
 *
 * @param ours by rising input
 */
record NeighbourEffect(Input input, String table, String held, List<Point> ours, List<Point> thesis) {
    /** Table 4.1, at a score of about 500. */
    private static final List<Point> OF_RATES = points(
            "49 3.22 99 7.04 199 3.81 301 6.09 405 4.64 496 8.50 591 4.86 694 7.35 796 7.65 996 3.99 1047 5.91 2785 5.78");

    /** Table 4.2, at about 700 events a second, of 1,000 that were planned. */
    private static final List<Point> OF_SCORES = points(
            "1.1 0.692 2 4.90 3.2 5.06 6.1 6.03 26 7.55 62 8.31 151 8.24 249 8.27 531 9.06 1293 9.41 1557 9.27 2885 9.52 3639 9.46 4939 8.85 6314 9.44");

    private static final double THESIS_SCORE = 500;
    private static final double THESIS_RATE = 1000;

    /** An input, as a column's title, as the subject of a sentence, and before one of its values. */
    record Input(@JsonValue String title, String subject, String level) {
        static final Input RATE = new Input("events a second", "rate of events a second", "a rate of ");
        static final Input SCORE = new Input("balance score", "balance score", "a score of ");
    }

    record Point(double input, double ms) {}

    private static List<Point> points(String pairs) {
        double[] numbers = Arrays.stream(pairs.split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return IntStream.range(0, numbers.length / 2)
                .mapToObj(i -> new Point(numbers[2 * i], numbers[2 * i + 1]))
                .toList();
    }

    /** Those that an experiment varied. Of a grid, they are the row and the column that come nearest to the thesis's. */
    static List<NeighbourEffect> of(Analysis analysis) {
        Design design = analysis.design();
        if (design.plan() == Design.Plan.MIXED || design.plan() == Design.Plan.PLAIN) {
            return List.of();
        }
        double score = nearest(design.balances(), value -> value, THESIS_SCORE);
        double rate = nearest(design.rates(), value -> value, THESIS_RATE);
        return Stream.of(
                        new NeighbourEffect(
                                Input.RATE,
                                "4.1",
                                "a balance score of " + Units.plain(score),
                                means(analysis, run -> Objects.equals(run.balance(), score), Analysis.Run::rate),
                                OF_RATES),
                        new NeighbourEffect(
                                Input.SCORE,
                                "4.2",
                                Units.plain(rate) + " events a second",
                                means(
                                        analysis,
                                        run -> run.rate() == rate,
                                        run -> Objects.requireNonNull(run.balance())),
                                OF_SCORES))
                .filter(effect -> effect.ours.size() > 1 && effect.ours.get(0).ms > 0)
                .toList();
    }

    private static <T> T nearest(List<T> items, ToDoubleFunction<T> value, double wanted) {
        return Collections.min(
                items, Comparator.comparingDouble(item -> Math.abs(Math.log(value.applyAsDouble(item) / wanted))));
    }

    private static List<Point> means(
            Analysis analysis, Predicate<Analysis.Run> counts, Function<Analysis.Run, Double> input) {
        Operator neighbour = analysis.design().subjects().get(1);
        return analysis.runs().stream()
                .filter(counts)
                .collect(Collectors.groupingBy(
                        input,
                        TreeMap::new,
                        Collectors.averagingDouble(
                                run -> run.measured().of(neighbour).processingMs())))
                .entrySet()
                .stream()
                .map(mean -> new Point(mean.getKey(), mean.getValue()))
                .toList();
    }

    /** How far our time rose and, where it did, how soon, beside the thesis. */
    String sentence() {
        Point first = ours.get(0);
        Point last = ours.get(ours.size() - 1);
        Point half = ours.stream()
                .filter(point -> point.ms >= (first.ms + last.ms) / 2)
                .findFirst()
                .orElse(last);
        return Units.format(
                        "As its %s rose from %s to %s, its neighbour's time for an event went from %s ms to %s ms",
                        input.subject,
                        Units.plain(first.input),
                        Units.plain(last.input),
                        Units.brief(first.ms),
                        Units.brief(last.ms))
                + (rises() && !half.equals(last)
                        ? ". Most of that rise had come at " + input.level + Units.plain(half.input) + " already."
                        : ".");
    }

    /** Whether the time at least doubled. */
    boolean rises() {
        return ours.get(ours.size() - 1).ms >= 2 * ours.get(0).ms;
    }

    Section section() {
        Table rows = new Table(
                input.title, "our ms", "% of our slowest", "thesis: " + input.title, "its ms", "% of its slowest");
        for (Point own : ours) {
            Point then = nearest(thesis, Point::input, own.input);
            rows.add(
                    Units.plain(own.input),
                    Units.brief(own.ms),
                    percent(own, ours),
                    Units.plain(then.input),
                    Units.brief(then.ms),
                    percent(then, thesis));
        }
        return new Section(
                "The neighbour's processing time by " + input.title + " (table " + table + ")",
                List.of(
                        "Ours is at " + held
                                + ", beside the nearest row of the thesis. The machines differ, so compare the percentages. Our curve rises more abruptly: the neighbour is hardly slowed until the work fills the node's CPU cap, and once it is full, more work cannot make the neighbour wait longer."),
                rows);
    }

    private static long percent(Point point, List<Point> all) {
        return Math.round(
                100 * point.ms / all.stream().mapToDouble(Point::ms).max().orElseThrow());
    }
}
