package org.brokercast.bench.record;

import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * One steady case that measures for as long as its percentiles need.
 *
 * @param least it measures so long in any case, and for all of a profile's stages
 * @param most it goes on until each kind of operation has enough samples for its p99, but no longer than this
 */
public record SampledPlan(int clients, Duration least, Duration most) implements Plan {
    private static final long SAMPLES = Samples.neededFor(99);

    @Override
    public String name() {
        return "clients";
    }

    @Override
    public Duration budget() {
        return most;
    }

    /** How long the whole case takes on a broker that keeps up. */
    @Override
    public Duration expectedTime(Profile profile) {
        Roster roster = new Roster(profile, clients);
        double neededMs = timed(profile).stream()
                .map(operation -> Requirement.Percentile.of(new Scope(null, operation), Defaults.PROBABILITY, 1))
                .mapToDouble(rule -> 1000.0 * (double) SAMPLES / rule.perSecondIn(roster))
                .max()
                .orElse(0);
        return Units.ofMs(Schedule.overheadMs(profile)
                + (profile.varies()
                        ? stagedMs(profile)
                        : Math.max(Units.toMs(least), Math.min(Units.toMs(most), neededMs))));
    }

    private double stagedMs(Profile profile) {
        return Math.max(Units.toMs(least), profile.stagesMs());
    }

    /** A disconnect does not wait for the broker. */
    private static List<Operation> timed(Profile profile) {
        return Operation.ALL.stream()
                .filter(operation -> operation != Operation.DISCONNECT
                        && profile.groups().stream().anyMatch(group -> group.performs(operation)))
                .toList();
    }

    @Override
    public void run(Recorder recorder) {
        Profile profile = recorder.settings().profile();
        Map<Operation, Long> counts = new EnumMap<>(Operation.class);
        timed(profile).forEach(operation -> counts.put(operation, 0L));
        DoubleSummaryStatistics startsMs = new DoubleSummaryStatistics();
        recorder.run(
                Role.TRAIN, clients, profile, profile.varies() ? stagedMs(profile) : Units.toMs(most), new Watcher() {
                    private @Nullable Countdown running;

                    /** The sessions of a broker that has fallen far behind are not waited for. */
                    @Override
                    public boolean patient() {
                        return running == null || !running.expired();
                    }

                    @Override
                    public void row(Row row) {
                        if (row.place().phase() == Phase.MEASURE) {
                            counts.computeIfPresent(row.operation(), (operation, count) -> count + 1);
                            startsMs.accept(row.startMs());
                            if (running == null && !profile.varies()) {
                                running = new Countdown(most.plus(Units.ofMs(Schedule.overheadMs(profile))));
                            }
                        }
                    }

                    @Override
                    public boolean proceed() {
                        recorder.update("Measuring with " + Units.counted(clients, "client"));
                        boolean wanting = startsMs.getMax() - startsMs.getMin() < Units.toMs(least)
                                || counts.values().stream().anyMatch(count -> count < SAMPLES);
                        return profile.varies() || (wanting && patient());
                    }
                });
    }
}
