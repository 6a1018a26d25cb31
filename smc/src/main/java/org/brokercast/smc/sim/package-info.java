/** The stochastic timed automaton, run as discrete events in virtual time. */
@NullMarked
package org.brokercast.smc.sim;

import org.jspecify.annotations.NullMarked;
