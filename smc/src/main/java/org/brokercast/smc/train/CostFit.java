package org.brokercast.smc.train;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.CpuSeries.Purpose;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.queue.Cost;
import org.brokercast.smc.queue.FleetCosts;
import org.brokercast.smc.queue.Work;

/**
 * Finds the costs that explain every series in which the broker was never without work, by least squares on their
 * logarithms. The user's own fleet weighs most, and its packets get a common factor against those of the standard fleets.
 */
final class CostFit {
    private static final Set<Purpose> BUSY = Set.of(Purpose.MAIN, Purpose.SMALL, Purpose.VARIANT);
    private static final List<Cost> COSTS = List.of(Cost.values());
    private static final int OWN = COSTS.size();
    private static final int EXPONENT = OWN + 1;

    // Standard deviations of logarithms.
    private static final double READING_SCATTER = 0.08;
    private static final double VARIANT_MISFIT = 0.04;
    private static final double STANDARD_MISFIT = 0.1;
    private static final double COST_DOUBT = 1;
    private static final double RELEASE_DOUBT = 0.25;
    private static final double OWN_DOUBT = 0.3;

    private static final double USUAL_EXPONENT = 0.04;
    private static final double STEP = 1e-6;
    private static final int MOST_STEPS = 1000;

    private final List<Point> points;
    private final FleetTraffic main;
    private final double perConnection;
    private final double perSubscription;
    private final double[] usual = new double[EXPONENT + 1];
    private final double[] fitted;

    /** A series, with the work and the CPU ms of one of its operations. */
    private record Point(boolean own, FleetTraffic traffic, Work work, double ms, double deviation) {}

    CostFit(SeriesCosts costs, CpuSeries mainSeries) {
        this.points = costs.recording().series().stream()
                .filter(series -> BUSY.contains(series.purpose()))
                .map(series -> point(series, costs.ms(series)))
                .toList();
        this.main = new FleetTraffic(mainSeries.roster());
        this.perConnection = costs.growth(Purpose.BESIDE_CONNECTIONS);
        this.perSubscription = costs.growth(Purpose.BESIDE_SUBSCRIPTIONS);
        double unitMs = SeriesCosts.median(points.stream()
                .mapToDouble(point -> point.ms / point.work.ms(Cost::usual))
                .toArray());
        COSTS.forEach(cost -> usual[cost.ordinal()] = Math.log(unitMs * cost.usual()));
        usual[EXPONENT] = USUAL_EXPONENT;
        this.fitted = new LevenbergMarquardtOptimizer()
                .withCostRelativeTolerance(STEP)
                .optimize(new LeastSquaresBuilder()
                        .start(usual)
                        .model(this::residuals, this::slopes)
                        .target(new double[residuals(usual).length])
                        .maxEvaluations(MOST_STEPS)
                        .maxIterations(MOST_STEPS)
                        .build())
                .getPoint()
                .toArray();
    }

    private static Point point(CpuSeries series, double ms) {
        FleetTraffic traffic = new FleetTraffic(series.roster());
        double all = total(series, CpuSeries.Reading::count);
        double deliveries = total(series, CpuSeries.Reading::deliveries) / all;
        List<GroupTraffic> groups = traffic.groups();
        Work work = new Work(series.tls());
        for (Operation operation : Operation.ALL) {
            double share = total(series, reading -> reading.operations().getOrDefault(operation, 0L)) / all;
            double perSecond = traffic.sum(group -> group.perSecond(operation));
            for (GroupTraffic group : groups) {
                double own = perSecond > 0 ? group.perSecond(operation) / perSecond : 1.0 / groups.size();
                work.operations(group.group(), operation, share * own);
            }
        }
        for (int place = 0; traffic.deliveriesPerSecond() > 0 && place < groups.size(); place++) {
            double publishes = groups.get(place).perSecond(Operation.PUBLISH);
            work.deliveries(traffic, place, deliveries * publishes / traffic.deliveriesPerSecond());
        }
        double misfit = !series.own() ? STANDARD_MISFIT : series.purpose() == Purpose.VARIANT ? VARIANT_MISFIT : 0;
        return new Point(
                series.own(),
                traffic,
                work,
                ms,
                Math.hypot(misfit, READING_SCATTER / Math.sqrt(series.readings().size())));
    }

    private static double total(CpuSeries series, ToDoubleFunction<CpuSeries.Reading> count) {
        return series.readings().stream().mapToDouble(count).sum();
    }

    private double[] residuals(double[] at) {
        DoubleStream.Builder all = DoubleStream.builder();
        points.forEach(point -> all.add(Math.log(predictedMs(at, point) / point.ms) / point.deviation));
        for (Cost cost : COSTS) {
            boolean release = cost == Cost.PUBLISH_RELEASE || cost == Cost.DELIVERY_RELEASE;
            // The second round trip of QoS 2 is one more packet out and one more in, as the two acknowledgements are.
            double expected = release
                    ? Math.log(Math.exp(at[Cost.PUBLISH_ACK.ordinal()]) + Math.exp(at[Cost.DELIVERY_ACK.ordinal()]))
                    : usual[cost.ordinal()];
            all.add((at[cost.ordinal()] - expected) / (release ? RELEASE_DOUBT : COST_DOUBT));
        }
        return all.add(at[OWN] / OWN_DOUBT)
                .add((at[EXPONENT] - USUAL_EXPONENT) / USUAL_EXPONENT)
                .build()
                .toArray();
    }

    private double[][] slopes(double[] at) {
        double[] here = residuals(at);
        double[][] slopes = new double[here.length][at.length];
        for (int column = 0; column < at.length; column++) {
            double[] moved = at.clone();
            moved[column] += STEP;
            double[] there = residuals(moved);
            for (int row = 0; row < here.length; row++) {
                slopes[row][column] = (there[row] - here[row]) / STEP;
            }
        }
        return slopes;
    }

    private double predictedMs(double[] at, Point point) {
        FleetCosts.Growth growth = growth(at);
        double factor = growth.factor(point.traffic) / growth.factor(main) * (point.own ? Math.exp(at[OWN]) : 1);
        return point.work.ms(cost -> Math.exp(at[cost.ordinal()]) * (cost.handling() ? factor : 1));
    }

    private FleetCosts.Growth growth(double[] at) {
        return new FleetCosts.Growth(Math.max(0, at[EXPONENT]), perConnection, perSubscription);
    }

    FleetCosts.Growth growth() {
        return growth(fitted);
    }

    /** For the user's own fleet, at the size of the main series. */
    Map<Cost, Double> costsMs() {
        Map<Cost, Double> costs = new EnumMap<>(Cost.class);
        COSTS.forEach(cost -> costs.put(cost, Math.exp(fitted[cost.ordinal()] + (cost.handling() ? fitted[OWN] : 0))));
        return costs;
    }

    /** Those that no series had. */
    Set<Cost> assumed() {
        Set<Cost> assumed = EnumSet.allOf(Cost.class);
        points.forEach(point -> assumed.removeAll(point.work.counts().keySet()));
        return assumed;
    }

    /** Of the CPU ms of an operation, over the series. */
    Accuracy accuracy() {
        return Accuracy.of(
                points.stream().mapToDouble(Point::ms).toArray(),
                points.stream().mapToDouble(point -> predictedMs(fitted, point)).toArray());
    }
}
