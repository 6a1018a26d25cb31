/** Measures what each kind of work costs a capped broker in CPU time and memory, for {@code size}. */
@NullMarked
package org.brokercast.bench.size;

import org.jspecify.annotations.NullMarked;
