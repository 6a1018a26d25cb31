/** The commands that read the folder of any other command: {@code report} and {@code describe}. */
@NullMarked
package org.brokercast.app.report;

import org.jspecify.annotations.NullMarked;
