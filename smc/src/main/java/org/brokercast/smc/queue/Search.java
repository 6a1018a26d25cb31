package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.model.Budget;
import org.brokercast.smc.sim.Simulator;

/**
 * Least squares through a noisy simulator. The unknowns are the logarithms of the shared parameters, and of one
 * slowness for each case, which takes up the machine's drift.
 *
 * <p>Differences of single runs would drown in the noise. So each step simulates a cloud of random neighbours, fits a
 * plane through their residuals, and takes a damped Gauss-Newton step on that plane.
 */
final class Search {
    static final int NEIGHBOURS = 56;
    private static final int REPLICAS = 6;
    private static final int NO_TARGET = -1;
    private static final double LARGEST_CHANGE = 0.7;

    /**
     * How firmly each case's slowness is held at 1. It is firmer than the real drift, because a case's many residuals
     * say much the same thing, and a loose slowness would hide what the parameters should explain.
     */
    private static final double DRIFT_PRIOR = 0.03;

    /** The same where the drift itself is read off. */
    private static final double LOOSE_DRIFT_PRIOR = 0.3;

    /** A residual beyond this many units of noise counts less and less. */
    private static final double OUTLIER = 2;

    /** The cloud's radius in the slowness, relative to its radius in units of the priors' deviations. */
    private static final double SLOWNESS_RADIUS = 0.4;

    private final List<Target> targets;
    private final Function<double[], Simulator> simulators;
    private final double[] prior;
    private final double[] doubt;
    private final int shared;
    private final double[] position;
    private final SplittableRandom random;
    private List<RealMatrix> planes = List.of();

    private double misfit = Double.POSITIVE_INFINITY;

    /** Starts at {@code start}; {@code prior} and {@code doubt} are the mean and deviation of what is believed without data. */
    Search(
            List<Target> targets,
            Function<double[], Simulator> simulators,
            double[] start,
            double[] prior,
            double[] doubt,
            long seed) {
        this.targets = targets;
        this.simulators = simulators;
        this.prior = prior.clone();
        this.doubt = doubt.clone();
        this.shared = prior.length;
        this.position = Arrays.copyOf(start, shared + targets.size());

        this.random = new SplittableRandom(seed);
    }

    double[] parameters() {
        return Arrays.copyOf(position, shared);
    }

    /** The logarithm of the slowness that each case alone would choose. The last step must have had a share of 0. */
    double[] drifts() {
        return IntStream.range(0, targets.size())
                .mapToDouble(t -> drift(t, planes.get(t).getRow(shared + 1)))
                .toArray();
    }

    /** The variance of each of those, were the simulated broker the real one. */
    double[] driftNoises(Budget budget) {
        Simulator centre = simulators.apply(parameters()).within(budget);
        long seed = random.nextLong();
        return IntStream.range(0, targets.size())
                .parallel()
                .mapToDouble(t -> StatUtils.variance(IntStream.range(0, REPLICAS)
                        .mapToDouble(n -> drift(
                                t,
                                targets.get(t)
                                        .replica(
                                                centre,
                                                Math.exp(position[shared + t]),
                                                seed + (long) t * REPLICAS + n)))
                        .toArray()))
                .toArray();
    }

    private double drift(int target, double[] residuals) {
        double from = position[shared + target];
        double curvature = 1 / (LOOSE_DRIFT_PRIOR * LOOSE_DRIFT_PRIOR);
        double gradient = curvature * from;
        for (int r = 0; r < residuals.length; r++) {
            double slope = planes.get(target).getEntry(shared, r);
            double weight = weight(planes.get(target).getEntry(shared + 1, r));
            curvature += weight * slope * slope;
            gradient += weight * slope * residuals[r];
        }
        return from - gradient / curvature;
    }

    private static double weight(double residual) {
        return Math.min(1, OUTLIER / Math.abs(residual));
    }

    /** The robust sum of squared residuals before the last step. */
    double misfit() {
        return misfit;
    }

    /**
     * Takes one step, or throws {@link Budget.Spent} and stays where it was.
     *
     * @param radius of the cloud, in units of the priors' deviations
     * @param share of the Gauss-Newton step to take; below 1 it averages over the noise of several steps
     */
    void step(double radius, double share, Budget budget) {

        RealMatrix cloud = cloud(radius);
        List<Simulator> neighbours = IntStream.range(0, NEIGHBOURS)
                .mapToObj(n -> simulators
                        .apply(IntStream.range(0, shared)
                                .mapToDouble(i -> position[i] + cloud.getEntry(n, i))
                                .toArray())
                        .within(budget))
                .toList();
        long seed = random.nextLong();
        planes = IntStream.range(0, targets.size())
                .parallel()
                .mapToObj(t -> plane(t, cloud, neighbours, seed))
                .toList();
        RealVector change = change(radius, NO_TARGET);
        for (int i = 0; i < position.length; i++) {
            position[i] -= share * limited(change.getEntry(i));
        }
    }

    /** Where the search would have ended without one case, to first order. The last step must have had a share of 0. */
    double[] parametersWithout(int target) {
        RealVector without = change(1, target);
        RealVector change = without.subtract(change(1, NO_TARGET));
        return IntStream.range(0, shared)
                .mapToDouble(i -> position[i] - limited(change.getEntry(i)))
                .toArray();
    }

    private static double limited(double change) {
        return Math.max(-LARGEST_CHANGE, Math.min(LARGEST_CHANGE, change));
    }

    /** The damped Gauss-Newton step on the last planes, with one case left out or none. */
    private RealVector change(double radius, int leftOut) {
        RealMatrix curvature = new Array2DRowRealMatrix(position.length, position.length);
        RealVector gradient = new ArrayRealVector(position.length);
        misfit = 0;
        for (int t = 0; t < targets.size(); t++) {
            if (t != leftOut) {
                accumulate(t, planes.get(t), curvature, gradient);
            }
        }
        for (int i = 0; i < position.length; i++) {
            double deviation = i < shared
                    ? doubt[i]
                    : DRIFT_PRIOR * Math.sqrt(Math.max(1, Math.abs(position[i]) / (OUTLIER * DRIFT_PRIOR)));
            double reach = 4 * radius * (i < shared ? doubt[i] : SLOWNESS_RADIUS);
            curvature.addToEntry(i, i, 1 / (deviation * deviation) + 1 / (reach * reach));
            gradient.addToEntry(i, (position[i] - (i < shared ? prior[i] : 0)) / (deviation * deviation));
        }
        return new LUDecomposition(curvature).getSolver().solve(gradient);
    }

    /** One row for each neighbour: its offsets in the shared parameters and in the slowness, and a 1. */
    private RealMatrix cloud(double radius) {
        RealMatrix cloud = new Array2DRowRealMatrix(NEIGHBOURS, shared + 2);
        // Random columns are made orthogonal, so that each slope is measured on its own.
        for (int n = 0; n < NEIGHBOURS; n++) {
            cloud.setEntry(n, 0, 1);
            for (int i = 1; i < shared + 2; i++) {
                cloud.setEntry(n, i, random.nextGaussian());
            }
        }
        RealMatrix orthogonal = new QRDecomposition(cloud).getQ().scalarMultiply(Math.sqrt(NEIGHBOURS));
        for (int n = 0; n < NEIGHBOURS; n++) {
            for (int i = 0; i <= shared; i++) {
                cloud.setEntry(
                        n, i, radius * (i < shared ? doubt[i] : SLOWNESS_RADIUS) * orthogonal.getEntry(n, i + 1));
            }
            cloud.setEntry(n, shared + 1, 1);
        }
        return cloud;
    }

    /** One column for each of a case's residuals: its slopes, then its value at the cloud's centre. */
    private RealMatrix plane(int target, RealMatrix cloud, List<Simulator> neighbours, long seed) {
        double[][] residuals = new double[NEIGHBOURS][];
        for (int n = 0; n < NEIGHBOURS; n++) {
            double slowness = Math.exp(position[shared + target] + cloud.getEntry(n, shared));
            residuals[n] =
                    targets.get(target).residuals(neighbours.get(n), slowness, seed + (long) target * NEIGHBOURS + n);
        }
        return new QRDecomposition(cloud).getSolver().solve(new Array2DRowRealMatrix(residuals, false));
    }

    private void accumulate(int target, RealMatrix plane, RealMatrix curvature, RealVector gradient) {
        for (int r = 0; r < plane.getColumnDimension(); r++) {
            double[] slopes = plane.getColumn(r);
            double residual = slopes[shared + 1];
            double weight = weight(residual);
            misfit += weight * residual * residual;
            for (int i = 0; i <= shared; i++) {
                int row = i < shared ? i : shared + target;
                gradient.addToEntry(row, weight * slopes[i] * residual);
                for (int j = 0; j <= shared; j++) {
                    curvature.addToEntry(row, j < shared ? j : shared + target, weight * slopes[i] * slopes[j]);
                }
            }
        }
    }
}
