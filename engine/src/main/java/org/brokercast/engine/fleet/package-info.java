/** The identities of a profile's clients, and the visits to a broker before and after they run. */
@NullMarked
package org.brokercast.engine.fleet;

import org.jspecify.annotations.NullMarked;
