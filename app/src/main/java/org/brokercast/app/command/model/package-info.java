/** The commands that need no broker, because they read a recording or ask a cost model. */
@NullMarked
package org.brokercast.app.command.model;

import org.jspecify.annotations.NullMarked;
