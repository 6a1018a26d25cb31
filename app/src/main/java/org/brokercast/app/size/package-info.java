/** The {@code size} command and its report. */
@NullMarked
package org.brokercast.app.size;

import org.jspecify.annotations.NullMarked;
