package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * How fast the machine was while a case measured, and what the governor did about it.
 *
 * @param slowness the canary's mean cost over its cost at the reference speed
 * @param quotas absent where no governor ran
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MachineSpeed(double slowness, @Nullable Quotas quotas) {
    /**
     * The quotas that the governor set, in percent of one core.
     *
     * @param outOfRangeShare the share of the time in which the quota that was needed could not be set
     */
    public record Quotas(double meanPercent, double leastPercent, double mostPercent, double outOfRangeShare) {}

    public MachineSpeed {
        if (!(slowness > 0) || (quotas != null && !(quotas.meanPercent > 0))) {
            throw new InputException("a slowness and a quota must lie above 0.");
        }
    }

    /** The mean quota, as a multiple of the cap. */
    public double quotaFactor(Cap cap) {
        return quotas == null || !cap.limits() ? 1 : quotas.meanPercent / cap.percent();
    }
}
