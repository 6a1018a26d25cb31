package org.brokercast.model.recording;

import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * How a run treats the machine's changing speed, which the canary measures.
 *
 * @param fixedQuota whether a cap is the plain kernel quota. Otherwise the governor adjusts the quota to the speed
 * @param referenceMicros the canary's cost at the reference speed; absent where it is yet to be measured
 */
public record SpeedControl(boolean fixedQuota, @Nullable Double referenceMicros) {
    public static final SpeedControl GOVERNED = new SpeedControl(false, null);
    public static final SpeedControl FIXED = new SpeedControl(true, null);

    private static final double MOST_MICROS = 10_000;

    public SpeedControl {
        if (referenceMicros != null) {
            checkReference(referenceMicros);
        }
    }

    public static boolean isReference(double micros) {
        return micros >= 1 && micros <= MOST_MICROS;
    }

    public static void checkReference(double micros) {
        if (!isReference(micros)) {
            throw new InputException("A reference is the canary's cost in µs, from 1 to " + Units.plain(MOST_MICROS)
                    + ". Take 'referenceMicros' from an earlier manifest.json.");
        }
    }

    /** Whether this does all that was asked for in another. */
    public boolean honours(SpeedControl wanted) {
        return (fixedQuota || !wanted.fixedQuota)
                && (wanted.referenceMicros == null || wanted.referenceMicros.equals(referenceMicros));
    }
}
