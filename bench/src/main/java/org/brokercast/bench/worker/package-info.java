/** The logs and signals through which a leader and its workers hear of each other. */
@NullMarked
package org.brokercast.bench.worker;

import org.jspecify.annotations.NullMarked;
