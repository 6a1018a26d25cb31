/** The packets of publishing, read and written straight on the buffers. */
@NullMarked
package org.brokercast.engine.publish;

import org.jspecify.annotations.NullMarked;
