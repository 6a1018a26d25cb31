/** Trained networks, evaluated in plain Java. */
@NullMarked
package org.brokercast.model.neural;

import org.jspecify.annotations.NullMarked;
