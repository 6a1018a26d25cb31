/** What every kind of broker has in common: how it is named, set up, started and watched. */
@NullMarked
package org.brokercast.engine.broker;

import org.jspecify.annotations.NullMarked;
