/** The commands that give single predictions, over HTTP and over lines of text. */
@NullMarked
package org.brokercast.app.serve;

import org.jspecify.annotations.NullMarked;
