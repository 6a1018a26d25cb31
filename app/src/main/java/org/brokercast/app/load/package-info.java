/** Shows a load while it runs, and writes its summary, report and files. */
@NullMarked
package org.brokercast.app.load;

import org.jspecify.annotations.NullMarked;
