/** What a check found, as data and as text, and the files of a counterexample. */
@NullMarked
package org.brokercast.check.result;

import org.jspecify.annotations.NullMarked;
