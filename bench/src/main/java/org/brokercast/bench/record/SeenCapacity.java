package org.brokercast.bench.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import org.brokercast.smc.search.Limit;
import org.brokercast.smc.search.Probe;
import org.jspecify.annotations.Nullable;

/**
 * A capacity as a search found it on the broker, in the form in which it is stored.
 *
 * @param measured the clients that a run confirmed; absent where none did, or where no run missed the requirements
 * @param measuredLow the most clients that met them, with no miss by as many or fewer; 0 where the fewest that were tried missed them
 * @param measuredHigh the fewest clients that missed them, with no success by as many or more; absent where the most that were tried met them
 */
public record SeenCapacity(
        @Nullable Integer measured,
        int measuredLow,
        @Nullable Integer measuredHigh,
        List<Step> steps) {
    /**
     * One run.
     *
     * @param share of the sessions or operations that were in time, by the first percentile that was required
     * @param confirmation true for a run that was made to confirm the answer, and else absent
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Step(
            int clients,
            double share,
            boolean met,
            @Nullable Boolean confirmation) {}

    public static SeenCapacity of(List<Step> steps) {
        Limit<Step> limit = limitOf(steps);
        int mostMet =
                steps.stream().filter(Step::met).mapToInt(Step::clients).max().orElse(0);
        return new SeenCapacity(
                limit.confirmed().isPresent() && Double.isFinite(limit.ceiling())
                        ? Integer.valueOf((int) limit.confirmed().getAsDouble())
                        : null,
                (int) limit.met(),
                steps.stream()
                        .map(Step::clients)
                        .filter(clients -> clients > mostMet)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                List.copyOf(steps));
    }

    /** What the steps show. An answer goes by this, since the {@code measured} of an older file is a mere estimate. */
    public Limit<Step> limit() {
        return limitOf(steps);
    }

    /**
     * The clients that were served, where more were seen to be too many; 0 where even the {@code least} were. They are those of the
     * confirming run, if one succeeded.
     */
    public OptionalInt bracketed(int least) {
        Limit<Step> limit = limit();
        return Double.isInfinite(limit.ceiling()) || (limit.met() == 0 && limit.ceiling() > least)
                ? OptionalInt.empty()
                : OptionalInt.of((int) limit.confirmed().orElse(limit.met()));
    }

    /** Where another search of the same broker should begin. */
    public OptionalInt nextStart() {
        Limit<Step> limit = limit();
        return steps.isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of((int) (limit.met() > 0 ? limit.met() : limit.ceiling() / 2));
    }

    private static Limit<Step> limitOf(List<Step> steps) {
        return new Limit<>(steps.stream()
                .map(step -> new Limit.Run<>(
                        step.clients,
                        Boolean.TRUE.equals(step.confirmation),
                        step.met ? Probe.Outcome.MET : Probe.Outcome.MISSED,
                        step))
                .toList());
    }
}
