/** The threads that run clients, and the clients that keep their connection. */
@NullMarked
package org.brokercast.engine.drive;

import org.jspecify.annotations.NullMarked;
