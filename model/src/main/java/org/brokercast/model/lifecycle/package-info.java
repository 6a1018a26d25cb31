/** What the clients of a profile do, and when. Real clients and simulated ones both follow it. */
@NullMarked
package org.brokercast.model.lifecycle;

import org.jspecify.annotations.NullMarked;
