/** Clients that run sessions, with one operation after another, on the threads of {@link org.brokercast.engine.drive}. */
@NullMarked
package org.brokercast.engine.session;

import org.jspecify.annotations.NullMarked;
