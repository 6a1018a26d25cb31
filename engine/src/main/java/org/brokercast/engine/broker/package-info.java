/** Brokers that we start, cap, watch and stop, and brokers that somebody else runs. */
@NullMarked
package org.brokercast.engine.broker;

import org.jspecify.annotations.NullMarked;
