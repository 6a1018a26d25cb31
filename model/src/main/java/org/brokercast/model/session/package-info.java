/** What clients do: the EFSM, profiles, sessions, and the load that they put on a broker. */
@NullMarked
package org.brokercast.model.session;

import org.jspecify.annotations.NullMarked;
