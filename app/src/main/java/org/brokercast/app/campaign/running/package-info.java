/** Runs a campaign's cells side by side, step by step, on brokers that are started once. */
@NullMarked
package org.brokercast.app.campaign.running;

import org.jspecify.annotations.NullMarked;
