/** Kernel CPU quotas for the processes that we start. */
@NullMarked
package org.brokercast.bench.cap;

import org.jspecify.annotations.NullMarked;
