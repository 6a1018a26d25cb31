package org.brokercast.smc.search;

import java.util.OptionalDouble;
import org.brokercast.model.Units;

/**
 * The loads that a search may try. All are above 0.
 *
 * @param stride the factor of its first step
 * @param closeEnough it ends once a load that missed is at most so many times one that met
 * @param whole whether loads are whole numbers. Others are rounded to three digits
 */
public record Ladder(double least, double first, double most, double stride, double closeEnough, boolean whole) {
    public Ladder {
        first = Math.max(least, Math.min(most, first));
    }

    /** The load near {@code wanted} that is worth a try, if there is one above {@code met} and below {@code missed}. */
    OptionalDouble rung(double wanted, double met, double missed) {
        double rounded = whole
                ? Math.max(met + 1, Math.min(missed - 1, Math.floor(wanted + 1e-9)))
                : Double.parseDouble(Units.brief(wanted));
        double load = Math.max(least, Math.min(most, rounded));
        return load > met && load < missed ? OptionalDouble.of(load) : OptionalDouble.empty();
    }
}
