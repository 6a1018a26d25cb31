/** The {@code report} command, which makes a report from a stored folder. */
@NullMarked
package org.brokercast.app.report;

import org.jspecify.annotations.NullMarked;
