/** Listens to the traffic of a broker that others use, without publishing anything. */
@NullMarked
package org.brokercast.engine.listen;

import org.jspecify.annotations.NullMarked;
