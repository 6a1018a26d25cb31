/** The command line. It parses options, calls the other modules, and prints. */
@NullMarked
package org.brokercast.app;

import org.jspecify.annotations.NullMarked;
