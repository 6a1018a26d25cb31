/** Makes the scenarios of a seed: exercises that are sure to bring a rule up, and random steps around them. */
@NullMarked
package org.brokercast.check.generate;

import org.jspecify.annotations.NullMarked;
