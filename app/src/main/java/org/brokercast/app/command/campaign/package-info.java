/** The commands that run a campaign, and that report, compare and export its results. */
@NullMarked
package org.brokercast.app.command.campaign;

import org.jspecify.annotations.NullMarked;
