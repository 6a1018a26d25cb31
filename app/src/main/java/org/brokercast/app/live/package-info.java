/** What every measuring command offers while it runs: the live view, the figures for Prometheus, and the log of histograms. */
@NullMarked
package org.brokercast.app.live;

import org.jspecify.annotations.NullMarked;
