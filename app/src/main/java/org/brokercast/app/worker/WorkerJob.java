package org.brokercast.app.worker;

import java.time.Duration;
import java.util.List;
import org.brokercast.engine.broker.sidecar.Sidecar;

/**
 * Workers that are to be started.
 *
 * @param longest after this they are ended, also if nobody waits for them any more
 * @param sidecars the containers beside each, in the order of the orders' places
 */
public record WorkerJob(Orders orders, int count, Duration longest, List<Sidecar> sidecars) {}
