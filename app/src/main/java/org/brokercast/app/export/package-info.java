/** The {@code export} command: logs and tables for other tools. */
@NullMarked
package org.brokercast.app.export;

import org.jspecify.annotations.NullMarked;
