/** The folder of a run that can be resumed: its lock, its plan, and the brokers that it has measured. */
@NullMarked
package org.brokercast.engine.folder;

import org.jspecify.annotations.NullMarked;
