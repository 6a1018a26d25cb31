package org.brokercast.app.worker;

import java.util.Map;
import org.brokercast.engine.broker.sidecar.Sidecar;

/**
 * The signal to a campaign's worker, which cannot see the other containers of its pod.
 *
 * @param endings of the brokers' containers that have ended, by their names
 */
public record SidecarNews(Map<String, Sidecar.Ending> endings) {}
