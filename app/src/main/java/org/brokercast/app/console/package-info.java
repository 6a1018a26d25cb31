/** What every command shares: its streams, its exit codes and the folders that it writes to. */
@NullMarked
package org.brokercast.app.console;

import org.jspecify.annotations.NullMarked;
