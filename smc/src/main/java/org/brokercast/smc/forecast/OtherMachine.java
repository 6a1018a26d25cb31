package org.brokercast.smc.forecast;

import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.cost.Doubt;
import org.brokercast.model.recording.Setup;

/**
 * A machine on which a broker was not measured, and of which only the canary's usual cost is known.
 *
 * @param slowness how many times as long work takes there as on the machine that measured the broker
 */
public record OtherMachine(Setup.Machine machine, double slowness) {
    /** The canary does not do all that a broker does. This standard deviation of the logarithm of the slowness is assumed. */
    private static final double DOUBT = 0.15;

    public OtherMachine {
        Objects.requireNonNull(machine);
    }

    /** The machine whose canary costs {@code referenceMicros}, against that of a recording. */
    public static OtherMachine of(Setup.Machine machine, double referenceMicros, Setup recorded) {
        Double measuredAt = recorded.sameSpeed().referenceMicros();
        if (measuredAt == null) {
            throw new InputException(
                    "This model does not know how fast its own machine was, so it cannot answer for another. Measure the broker again with 'size'.");
        }
        return new OtherMachine(machine, referenceMicros / measuredAt);
    }

    Doubt widen(Doubt doubt) {
        return new Doubt(widen(doubt.drift()), widen(doubt.lastingDrift()), doubt.modelError(), doubt.cases());
    }

    private static double widen(double drift) {
        return Math.min(Doubt.MOST_DRIFT, Math.hypot(drift, DOUBT));
    }
}
