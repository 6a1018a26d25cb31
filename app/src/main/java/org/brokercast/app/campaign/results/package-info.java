/** What is made of a campaign's cells: rankings, verdicts and their report. */
@NullMarked
package org.brokercast.app.campaign.results;

import org.jspecify.annotations.NullMarked;
