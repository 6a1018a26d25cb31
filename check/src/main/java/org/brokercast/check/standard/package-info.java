/** What the MQTT standard demands of a broker: its rules and their statements, the packets that it forbids, and what a breach is. */
@NullMarked
package org.brokercast.check.standard;

import org.jspecify.annotations.NullMarked;
