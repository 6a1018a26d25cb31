/** Tests a requirement or a forecast on a live broker. */
@NullMarked
package org.brokercast.bench.verify;

import org.jspecify.annotations.NullMarked;
