/** Plans that choose the cases of a recording, and the recorder that runs and stores them. */
@NullMarked
package org.brokercast.bench.record;

import org.jspecify.annotations.NullMarked;
