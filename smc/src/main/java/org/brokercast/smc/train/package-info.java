/** Fits cost models to a recording, chooses among them, and scores them against cases that they never saw. */
@NullMarked
package org.brokercast.smc.train;

import org.jspecify.annotations.NullMarked;
