/** Brokers that run as child processes of ours. */
@NullMarked
package org.brokercast.engine.broker.process;

import org.jspecify.annotations.NullMarked;
