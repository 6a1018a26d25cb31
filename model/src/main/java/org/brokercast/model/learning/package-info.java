/** What a regression learns from, and how its predictions are scored. */
@NullMarked
package org.brokercast.model.learning;

import org.jspecify.annotations.NullMarked;
