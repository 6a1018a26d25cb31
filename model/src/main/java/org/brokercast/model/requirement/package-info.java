/** What is asked of a broker, and the verdict on it. */
@NullMarked
package org.brokercast.model.requirement;

import org.jspecify.annotations.NullMarked;
