/** Brokers that run in containers on a Docker engine. */
@NullMarked
package org.brokercast.engine.broker.container;

import org.jspecify.annotations.NullMarked;
