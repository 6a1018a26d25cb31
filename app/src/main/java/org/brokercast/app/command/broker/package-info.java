/** The commands that work on one real broker: record, verify, validate and check. */
@NullMarked
package org.brokercast.app.command.broker;

import org.jspecify.annotations.NullMarked;
