/** Intervals and sequential tests for probabilities, valid where the samples are fractions of correlated sessions. */
@NullMarked
package org.brokercast.smc.stats;

import org.jspecify.annotations.NullMarked;
