/** The commands that write a campaign and run it, and the quick start. */
@NullMarked
package org.brokercast.app.run;

import org.jspecify.annotations.NullMarked;
