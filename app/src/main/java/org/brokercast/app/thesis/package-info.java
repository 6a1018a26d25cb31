/** The reproduction of Wurm's thesis: its datasets, models, tables and figures. */
@NullMarked
package org.brokercast.app.thesis;

import org.jspecify.annotations.NullMarked;
