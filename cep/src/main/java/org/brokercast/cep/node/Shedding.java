package org.brokercast.cep.node;

/**
 * How a node sheds load, besides what its scenario says.
 *
 * @param keep the share of events that is kept at random
 * @param withinMs the p95 latency that the model's shedder holds, or 0
 */
public record Shedding(double keep, double withinMs) {
    public static final Shedding NONE = new Shedding(1, 0);
}
