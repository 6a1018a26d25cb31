/** A worker's orders, the command that carries them out, and workers as processes on this machine. */
@NullMarked
package org.brokercast.app.worker;

import org.jspecify.annotations.NullMarked;
