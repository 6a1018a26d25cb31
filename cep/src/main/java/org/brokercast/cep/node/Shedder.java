package org.brokercast.cep.node;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.NodeModel;

/**
 * Decides what a node keeps, so that its model predicts every operator's p95 latency within a bound.
 *
 * <p>An event's utility is its chance of ending in a complex event: its pattern's completions over its type's supply. The
 * surplus of plentiful types therefore goes first, and only then a share of all types alike.
 */
final class Shedder {
    /** The share of the bound that is aimed at, since half of all predictions are too low. */
    private static final double AIM = 0.65;

    private static final double STEP = 0.85;
    private static final double LEAST_LEVEL = 0.05;
    private static final double MOST_LEVEL = 1000;
    private static final double CAUTION_STEP = 0.7;
    private static final double RECOVERY_STEP = 1.1;
    private static final double LEAST_CAUTION = 0.2;

    private final NodeModel model;
    /** Below 1 while queues show that the model is too hopeful. */
    private double caution = 1;

    private double lastBacklogMs;

    Shedder(NodeModel model) {
        this.model = model;
    }

    void reset() {
        caution = 1;
    }

    /** {@code backlogMs} is the age of the oldest event that waits. */
    List<Demand> keep(List<Demand> offered, double withinMs, double backlogMs) {
        if (backlogMs <= AIM * withinMs) {
            caution = Math.min(1, caution * RECOVERY_STEP);
        } else if (backlogMs >= lastBacklogMs) {
            caution = Math.max(LEAST_CAUTION, caution * CAUTION_STEP);
        }
        lastBacklogMs = backlogMs;
        double most = 1;
        for (Demand demand : offered) {
            most = Math.max(most, Math.min(MOST_LEVEL, demand.excess()));
        }
        double level = most;
        double bestLevel = most;
        double bestMs = model.worstP95Ms(offered, offered);
        if (bestMs <= AIM * withinMs && caution == 1) {
            return offered;
        }
        while (bestMs > AIM * withinMs && level > LEAST_LEVEL) {
            level *= STEP;
            double ms = model.worstP95Ms(offered, upTo(offered, level));
            // Where no level holds the bound, events are given up only for a clear gain.
            if (ms <= AIM * withinMs || ms < STEP * bestMs) {
                bestMs = ms;
                bestLevel = level;
            }
        }
        return upTo(offered, Math.max(LEAST_LEVEL, bestLevel * caution));
    }

    private static List<Demand> upTo(List<Demand> offered, double level) {
        List<Demand> kept = new ArrayList<>();
        offered.forEach(demand -> kept.add(demand.upTo(level)));
        return kept;
    }
}
