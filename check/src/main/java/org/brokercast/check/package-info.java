/** Checks a broker's behaviour against the standard: generates scenarios, plays them, judges them and shrinks what fails. */
@NullMarked
package org.brokercast.check;

import org.jspecify.annotations.NullMarked;
