/** Runs the sessions of one case on a real broker, and times every operation. */
@NullMarked
package org.brokercast.bench.run;

import org.jspecify.annotations.NullMarked;
