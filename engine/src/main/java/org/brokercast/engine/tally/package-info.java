/** What a load is to do, and its counts and latencies, second by second and in total. */
@NullMarked
package org.brokercast.engine.tally;

import org.jspecify.annotations.NullMarked;
