/** What is made of a campaign's cells: rankings, verdicts, comparisons, and the files that show them. */
@NullMarked
package org.brokercast.app.report;

import org.jspecify.annotations.NullMarked;
