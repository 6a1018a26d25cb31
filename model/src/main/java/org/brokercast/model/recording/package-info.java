/** What a recording holds, and the statistics that real and simulated runs share. */
@NullMarked
package org.brokercast.model.recording;

import org.jspecify.annotations.NullMarked;
