/** Brokers that run beside a worker, in another container of its pod. */
@NullMarked
package org.brokercast.engine.broker.sidecar;

import org.jspecify.annotations.NullMarked;
