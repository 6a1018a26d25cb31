/** What clients do on a broker, as data: the steps, their options and messages, and the story that tells them. */
@NullMarked
package org.brokercast.check.scenario;

import org.jspecify.annotations.NullMarked;
