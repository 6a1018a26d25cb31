/** Kernel CPU quotas for the processes that we start. */
@NullMarked
package org.brokercast.engine.cap;

import org.jspecify.annotations.NullMarked;
