/** Runs the sessions of one case on a real broker, and times every operation. */
@NullMarked
package org.brokercast.engine.run;

import org.jspecify.annotations.NullMarked;
