/** Runs a check: chooses what to play, confirms and shrinks each fault, and grades the rules. */
@NullMarked
package org.brokercast.check.search;

import org.jspecify.annotations.NullMarked;
