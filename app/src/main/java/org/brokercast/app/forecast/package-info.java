/** The commands that are the steps of a forecast, from {@code record} to {@code validate}. */
@NullMarked
package org.brokercast.app.forecast;

import org.jspecify.annotations.NullMarked;
