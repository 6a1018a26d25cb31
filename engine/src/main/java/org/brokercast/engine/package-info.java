/** A broker that is started, warmed up and capped, and so ready to be measured. */
@NullMarked
package org.brokercast.engine;

import org.jspecify.annotations.NullMarked;
