package org.brokercast.smc.stats;

import java.util.Objects;
import org.brokercast.model.Defaults;
import org.jspecify.annotations.Nullable;

/**
 * How sure a sequential test must be.
 *
 * @param margin how far from the limit a broker must be to get a sure verdict; absent for the usual one
 * @param alpha at most how often a true claim fails
 * @param beta at most how often a false one holds
 */
public record Rigour(@Nullable Double margin, double alpha, double beta) {
    public Claim requirement(double share) {
        return Claim.requirement(share, margin, alpha, beta);
    }

    public Claim forecast(double share) {
        return Claim.forecast(share, Objects.requireNonNullElse(margin, Defaults.FORECAST_MARGIN), alpha, beta);
    }
}
