/** Plays scenarios on a real broker, within its limits, and brings the broker back after a crash. */
@NullMarked
package org.brokercast.check.play;

import org.jspecify.annotations.NullMarked;
