/** Patterns of events, their partial matches, and how well a stream of events suits them. */
@NullMarked
package org.brokercast.cep.pattern;

import org.jspecify.annotations.NullMarked;
