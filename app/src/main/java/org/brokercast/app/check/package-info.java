/** The {@code check} command and its report. */
@NullMarked
package org.brokercast.app.check;

import org.jspecify.annotations.NullMarked;
