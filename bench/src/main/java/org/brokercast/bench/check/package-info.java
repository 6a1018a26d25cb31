/** The type of the scenarios that tests generate. */
@NullMarked
package org.brokercast.bench.check;

import org.jspecify.annotations.NullMarked;
