/** What a broker must achieve, how that is written and decided, and what was found. */
@NullMarked
package org.brokercast.model.requirement;

import org.jspecify.annotations.NullMarked;
