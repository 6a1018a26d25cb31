package org.brokercast.smc.queue;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Server;
import org.jspecify.annotations.Nullable;

/**
 * A broker as a queue of jobs, served under a cap.
 *
 * @param quotaMs CPU time per period; absent without a cap. Fitted for a broker given by URL
 * @param closeMs the latency of a disconnect, which does not wait for the broker
 * @param fleet present in a model that {@code size} made, where it takes the place of the demands among the values
 * @param periodMs of the cap; absent where it is the usual one
 * @param leastSliceMs present where the cap is an even one, whose slice is the quota
 * @param listenBacklog how many connections the kernel holds while the broker does not accept them, where that is known
 */
public record QueueModel(
        Map<Parameter, Double> values,
        @Nullable Double quotaMs,
        double closeMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable FleetCosts fleet,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double periodMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double leastSliceMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer listenBacklog)
        implements CostModel {
    static final double LEAST_VALUE = 1e-6;
    static final double LEAST_QUOTA_MS = 0.1;

    public QueueModel {
        Map<Parameter, Double> all = new EnumMap<>(Map.of(Parameter.TIMER, LEAST_VALUE));
        all.putAll(values);
        values = Collections.unmodifiableMap(all);
        for (Parameter parameter : Parameter.ALL) {
            double value = values.getOrDefault(parameter, Double.NaN);
            if (!(value >= LEAST_VALUE && value <= parameter.most)) {
                throw new InputException("'" + parameter + "' must lie between " + Units.plain(LEAST_VALUE) + " and "
                        + Units.plain(parameter.most) + ".");
            }
        }
        if ((quotaMs != null && !(quotaMs >= LEAST_QUOTA_MS))
                || (leastSliceMs != null && !(leastSliceMs >= Cap.LEAST_SLICE_MS))
                || !(closeMs >= 0)
                || (periodMs != null && !(periodMs >= 1))) {
            throw new InputException(
                    "the quota must be at least " + LEAST_QUOTA_MS + " ms, and no time may be negative.");
        }
        InputException.require(listenBacklog == null || listenBacklog > 0, "'listenBacklog' must be above 0.");
    }

    /** Holds each value within its bounds. Whatever {@code known} leaves out plays no part, and a quota has the usual period. */
    public static QueueModel of(
            Map<Parameter, Double> known, @Nullable Double quotaMs, double closeMs, @Nullable FleetCosts fleet) {
        Map<Parameter, Double> values = new EnumMap<>(Parameter.class);
        Parameter.ALL.forEach(
                parameter -> values.put(parameter, bounded(parameter, known.getOrDefault(parameter, 0.0))));
        return new QueueModel(values, quotaMs, closeMs, fleet, null, null, null);
    }

    private static double bounded(Parameter parameter, double value) {
        return Math.max(LEAST_VALUE, Math.min(parameter.most, value));
    }

    public double get(Parameter parameter) {
        return Objects.requireNonNull(values.get(parameter));
    }

    double refillEveryMs() {
        return Objects.requireNonNullElse(periodMs, Cap.PERIOD_MS);
    }

    /** The same under a recorded broker's cap, with what the recording knows of its slices and its listener. */
    public QueueModel as(BrokerInfo broker) {
        return new QueueModel(values, quotaMs, closeMs, fleet, periodMs, broker.leastSliceMs(), broker.listenBacklog())
                .under(broker.cap());
    }

    /** The same broker under another cap. */
    public QueueModel under(Cap cap) {
        if (cap.even()) {
            double leastMs = Objects.requireNonNullElse(leastSliceMs, Cap.LEAST_SLICE_MS);
            double everyMs = cap.evenPeriodMs(leastMs);
            return new QueueModel(
                    values,
                    Math.max(leastMs, everyMs * cap.percent() / 100),
                    closeMs,
                    fleet,
                    everyMs,
                    leastMs,
                    listenBacklog);
        }
        Map<Parameter, Double> scaled = new EnumMap<>(values);
        if (fleet != null && !fleet.singleThreaded().orElse(true)) {
            // A broker that was seen to use several threads is taken to use all the cores that it is given.
            scaled.merge(
                    Parameter.MORE_WORKERS, Math.min(Parameter.MORE_WORKERS.most, cap.percent() / 100 - 1), Math::max);
        }
        return new QueueModel(
                scaled,
                cap.limits() ? cap.quotaMs() : null,
                closeMs,
                fleet,
                cap.periodMs() == Cap.PERIOD_MS ? null : cap.periodMs(),
                null,
                listenBacklog);
    }

    /** The same broker where all work takes so many times as long. */
    public QueueModel slower(double factor) {
        Map<Parameter, Double> scaled = new EnumMap<>(values);
        scaled.replaceAll((parameter, value) -> parameter.cpuTime() ? bounded(parameter, factor * value) : value);
        return new QueueModel(
                scaled,
                quotaMs,
                closeMs,
                fleet == null ? null : fleet.slower(factor),
                periodMs,
                leastSliceMs,
                listenBacklog);
    }

    /** The same broker with TLS on its connections, where the model knows what that costs. */
    public Optional<QueueModel> overTls() {
        return fleet == null || fleet.assumed().contains(Cost.TLS_PACKET)
                ? Optional.empty()
                : Optional.of(new QueueModel(
                        values, quotaMs, closeMs, fleet.overTls(), periodMs, leastSliceMs, listenBacklog));
    }

    @Override
    public Server start(Server.Context context) {
        return new QueueServer(this, Demands.of(this, context.roster()), context);
    }
}
