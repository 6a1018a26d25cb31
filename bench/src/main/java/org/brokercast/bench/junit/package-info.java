/** The API for a team's own tests, in JUnit Jupiter or jqwik. Start at {@link org.brokercast.bench.junit.TestBroker}. */
@NullMarked
package org.brokercast.bench.junit;

import org.jspecify.annotations.NullMarked;
