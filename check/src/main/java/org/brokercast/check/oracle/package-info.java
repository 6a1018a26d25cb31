/** The model of a correct broker, and the judges of what clients hear. It has no network. */
@NullMarked
package org.brokercast.check.oracle;

import org.jspecify.annotations.NullMarked;
