/** The {@code load} command and its report. */
@NullMarked
package org.brokercast.app.load;

import org.jspecify.annotations.NullMarked;
