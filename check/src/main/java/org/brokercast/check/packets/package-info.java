/** Logs the bytes of a play, and lists them as packets for a counterexample. */
@NullMarked
package org.brokercast.check.packets;

import org.jspecify.annotations.NullMarked;
