/** Forecasts and capacities by Monte Carlo simulation, with their doubt. */
@NullMarked
package org.brokercast.smc.forecast;

import org.jspecify.annotations.NullMarked;
