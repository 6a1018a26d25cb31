/** The even cap, which lets a program of ours run for a thin slice of every period. It needs no control group. */
@NullMarked
package org.brokercast.engine.even;

import org.jspecify.annotations.NullMarked;
