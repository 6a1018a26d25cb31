/** Benchmarks and long studies. Each prints its figures, and none is a test. */
@NullMarked
package org.brokercast.perf;

import org.jspecify.annotations.NullMarked;
