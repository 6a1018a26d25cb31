/** The {@code compare} command, for stored results and for two live brokers. */
@NullMarked
package org.brokercast.app.compare;

import org.jspecify.annotations.NullMarked;
