package org.brokercast.model.lifecycle;

import org.brokercast.model.workload.Roster;

/** What the clients of one real or simulated run have in common. */
public record Population(Roster roster, FeatureTracker features, Schedule schedule, long seed) {}
