/** The {@code queue} cost model: a broker as workers under a CPU quota, and its fit by simulation. */
@NullMarked
package org.brokercast.smc.queue;

import org.jspecify.annotations.NullMarked;
