package org.brokercast.smc.queue;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Server;
import org.jspecify.annotations.Nullable;

/**
 * A broker as a queue of jobs, served under a CPU quota.
 *
 * @param quotaMs CPU time per period; absent without a cap. Fitted for a broker given by URL
 * @param closeMs the latency of a disconnect, which does not wait for the broker
 */
public record QueueModel(
        Map<Parameter, Double> values, @Nullable Double quotaMs, double closeMs) implements CostModel {
    static final double LEAST_VALUE = 1e-6;
    static final double LEAST_QUOTA_MS = 0.1;

    public QueueModel {
        for (Parameter parameter : Parameter.ALL) {
            double value = values.getOrDefault(parameter, Double.NaN);
            if (!(value >= LEAST_VALUE && value <= parameter.most)) {
                throw new InputException("'" + parameter + "' must lie between " + Units.plain(LEAST_VALUE) + " and "
                        + Units.plain(parameter.most) + ".");
            }
        }
        if ((quotaMs != null && !(quotaMs >= LEAST_QUOTA_MS)) || !(closeMs >= 0)) {
            throw new InputException(
                    "the quota must be at least " + LEAST_QUOTA_MS + " ms, and no time may be negative.");
        }
        values = Collections.unmodifiableMap(new EnumMap<>(values));
    }

    public double get(Parameter parameter) {
        return Objects.requireNonNull(values.get(parameter));
    }

    /** The same broker under another cap. */
    public QueueModel under(Cap cap) {
        return new QueueModel(values, cap.limits() ? cap.quotaMs() : null, closeMs);
    }

    @Override
    public Server start(Server.Context context) {
        return new QueueServer(this, context);
    }
}
