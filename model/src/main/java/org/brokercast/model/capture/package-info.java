/** Learns a profile from the messages that a subscriber saw: their topics, times, sizes and flags, and never their payloads. */
@NullMarked
package org.brokercast.model.capture;

import org.jspecify.annotations.NullMarked;
