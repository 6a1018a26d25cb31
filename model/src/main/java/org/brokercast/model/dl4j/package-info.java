/** Trains networks with DL4J, an optional dependency that no other package may touch. */
@NullMarked
package org.brokercast.model.dl4j;

import org.jspecify.annotations.NullMarked;
