/** Brings a real broker to the point where it can be measured, and generates the sessions to run on it. */
@NullMarked
package org.brokercast.bench;

import org.jspecify.annotations.NullMarked;
