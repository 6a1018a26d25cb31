/** What works on this machine, and how to get the rest. */
@NullMarked
package org.brokercast.app.doctor;

import org.jspecify.annotations.NullMarked;
