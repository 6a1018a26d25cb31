/** The answer of {@code size}: as JSON, in words, and as a report. */
@NullMarked
package org.brokercast.app.size;

import org.jspecify.annotations.NullMarked;
