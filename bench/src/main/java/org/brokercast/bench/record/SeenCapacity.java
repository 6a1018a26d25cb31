package org.brokercast.bench.record;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.brokercast.engine.Bench;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * A capacity as a short staircase found it on the broker.
 *
 * @param measured midway between the most that met the requirement and the fewest that missed it; absent without both
 * @param measuredLow the most clients that met it, with no miss by fewer; 0 where the fewest that were tried missed it
 * @param measuredHigh the fewest clients that missed it, with no success by more; absent where the most that were tried met it
 */
public record SeenCapacity(
        @Nullable Integer measured,
        int measuredLow,
        @Nullable Integer measuredHigh,
        List<Step> steps) {
    private static final int MOST_STEPS = 8;
    private static final double LEAST_STEP_MS = 8000;
    private static final double STEP_IN_OVERHEADS = 3.4;

    /** One case of the staircase, and the share of its sessions or operations that were in time. */
    public record Step(int clients, double share, boolean met) {}

    /** What must hold: this share of the scope's sessions or operations, within a threshold. */
    public record Requirement(Scope scope, double withinMs, double probability) {}

    /** Starts from a forecast, and records the cases in {@code folder}. It runs at least one, whatever the budget. */
    public static SeenCapacity find(Bench bench, int forecast, Requirement requirement, Duration budget, Path folder) {
        Profile profile = bench.settings().profile();
        double stepMs = Math.max(LEAST_STEP_MS, STEP_IN_OVERHEADS * Schedule.overheadMs(profile));
        Staircase staircase = new Staircase(Math.max(profile.leastClients(), forecast), 1.15, 1.07, 1.04);
        List<Step> steps = new ArrayList<>();
        try (Recorder recorder = new Recorder(bench, folder, "capacity", budget)) {
            do {
                int clients = Math.max(profile.leastClients(), staircase.clients());
                double ms = Math.min(
                        Math.max(stepMs, msForEnough(profile, clients, requirement)),
                        Units.toMs(recorder.budget().left()));
                Step step = run(recorder, clients, requirement, ms);
                if (step == null) {
                    break;
                }
                steps.add(step);
                staircase.step(!step.met);
            } while (steps.size() < MOST_STEPS && Units.toMs(recorder.budget().left()) > stepMs / 2);
            recorder.complete();
        }
        return of(steps);
    }

    /** Twice the time in which a broker that answers at once gives enough samples. */
    private static double msForEnough(Profile profile, int clients, Requirement requirement) {
        return Schedule.overheadMs(profile)
                + 2.0
                        * Samples.neededFor(100 * requirement.probability)
                        / requirement.scope.perMs(new Roster(profile, clients));
    }

    private static @Nullable Step run(Recorder recorder, int clients, Requirement requirement, double totalMs) {
        Profile profile = recorder.settings().profile();
        DoubleSummaryStatistics inTime = new DoubleSummaryStatistics();
        Observation seen =
                recorder.run(Role.CAPACITY, clients, profile, Loads.measureMs(profile, totalMs), new Watcher() {
                    @Override
                    public Scope scope() {
                        return requirement.scope;
                    }

                    @Override
                    public void session(SessionResult session) {
                        inTime.accept(session.slowestMs() <= requirement.withinMs ? 1 : 0);
                    }

                    @Override
                    public boolean proceed() {
                        recorder.update("Trying " + clients + " clients on the broker");
                        return true;
                    }
                });
        boolean met = inTime.getAverage() >= requirement.probability;
        // Few samples can show a miss, as on a broker that is too slow for more, but never a success.
        boolean thin =
                inTime.getCount() == 0 || (met && !Samples.enough(inTime.getCount(), 100 * requirement.probability));
        if (thin || (!met && seen.result().lagged())) {
            recorder.warn("The search for the capacity ended at " + clients + " clients, because "
                    + (thin
                            ? "too few " + requirement.scope.plural() + " ended in the time. Raise --budget."
                            : "the recorder fell behind. Cap the broker, or use a quieter machine."));
            return null;
        }
        return new Step(clients, inTime.getAverage(), met);
    }

    static SeenCapacity of(List<Step> steps) {
        int fewestMissed = steps.stream()
                .filter(step -> !step.met)
                .mapToInt(Step::clients)
                .min()
                .orElse(Integer.MAX_VALUE);
        int mostMet =
                steps.stream().filter(Step::met).mapToInt(Step::clients).max().orElse(0);
        int low = steps.stream()
                .mapToInt(Step::clients)
                .filter(clients -> clients < fewestMissed)
                .max()
                .orElse(0);
        Integer high = steps.stream()
                .map(Step::clients)
                .filter(clients -> clients > mostMet)
                .min(Comparator.naturalOrder())
                .orElse(null);
        boolean turned = mostMet > 0 && fewestMissed < Integer.MAX_VALUE;
        return new SeenCapacity(
                turned ? Integer.valueOf((int) Math.sqrt((double) mostMet * fewestMissed)) : null,
                low,
                high,
                List.copyOf(steps));
    }

    public String phrase() {
        if (steps.isEmpty()) {
            return "Nothing was seen on the broker.";
        }
        if (measured == null) {
            return (measuredHigh == null
                            ? "Seen on the broker: at least " + measuredLow + " clients, the most that were tried."
                            : "Seen on the broker: fewer than " + measuredHigh
                                    + " clients, the fewest that were tried.")
                    + " Raise --budget to find the limit.";
        }
        return "Seen on the broker: about " + measured + " clients"
                + (measuredLow > 0 ? "; every try with up to " + measuredLow + " met the requirement" : "")
                + (measuredHigh == null ? "." : "; every try with " + measuredHigh + " or more missed it.");
    }
}
