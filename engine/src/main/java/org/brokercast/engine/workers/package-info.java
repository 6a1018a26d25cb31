/** The logs and signals through which a leader and its workers hear of each other. */
@NullMarked
package org.brokercast.engine.workers;

import org.jspecify.annotations.NullMarked;
