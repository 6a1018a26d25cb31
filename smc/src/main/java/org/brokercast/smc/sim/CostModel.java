package org.brokercast.smc.sim;

/** What gives each simulated operation its latency. Immutable, and shared by all runs. */
@FunctionalInterface
public interface CostModel {
    /** The broker of one run. */
    Server start(Server.Context context);
}
