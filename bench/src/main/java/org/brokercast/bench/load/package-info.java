/** Drives a fleet's traffic on an open schedule, accounts for every message, and judges the result. */
@NullMarked
package org.brokercast.bench.load;

import org.jspecify.annotations.NullMarked;
