package org.brokercast.bench.record;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.brokercast.engine.Bench;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Role;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.search.Ladder;
import org.brokercast.smc.search.Limit;
import org.brokercast.smc.search.LimitSearch;
import org.brokercast.smc.search.Probe;

/** Finds the most clients that meet requirements on the broker, in short recorded cases around a forecast. */
public final class CapacitySearch implements Probe<CaseJudge.Judged> {
    private static final int MOST_RUNS = 12;
    private static final double LEAST_RUN_MS = 8000;
    private static final double RUN_IN_OVERHEADS = 3.4;

    private final Recorder recorder;
    private final Profile profile;
    private final List<Requirement.Percentile> percentiles;
    private double runMs;
    private int runs;

    private CapacitySearch(Recorder recorder, List<Requirement> requirements) {
        this.recorder = recorder;
        this.profile = recorder.settings().profile();
        this.percentiles = Requirement.percentiles(requirements);
        recorder.require(requirements);
    }

    /** Starts from a forecast, and records the cases in {@code folder}. It runs at least one, whatever the budget. One of the requirements is a percentile. */
    public static SeenCapacity find(
            Bench bench, int forecast, List<Requirement> requirements, Duration budget, Path folder) {
        try (Recorder recorder = new Recorder(bench, folder, "capacity", budget)) {
            Ladder ladder = new Ladder(
                    bench.settings().profile().leastClients(),
                    forecast,
                    Loads.whole(Profile.MAX_CLIENTS),
                    1.15,
                    1.07,
                    true);
            Limit<CaseJudge.Judged> limit = LimitSearch.noisy(ladder, new CapacitySearch(recorder, requirements));

            limit.runs().stream()
                    .filter(run -> !clear(run))
                    .min(Comparator.comparingDouble(Limit.Run::load))
                    .ifPresent(run -> recorder.warn(whyUnclear(run)));
            recorder.complete();
            return SeenCapacity.of(limit.runs().stream()
                    .filter(CapacitySearch::clear)
                    .map(run -> new SeenCapacity.Step(
                            run.seen().clients(),
                            run.seen().shares().get(0).inTime(),
                            run.outcome() == Outcome.MET,
                            run.confirming() ? Boolean.TRUE : null))
                    .toList());
        }
    }

    private static boolean clear(Limit.Run<?> run) {
        return run.outcome() == Outcome.MET || run.outcome() == Outcome.MISSED;
    }

    private static String whyUnclear(Limit.Run<CaseJudge.Judged> run) {
        Finding open = run.seen().findings().stream()
                .filter(finding -> finding.verdict() == Verdict.UNDECIDED)
                .findFirst()
                .orElse(null);
        return "The search for the capacity could not judge "
                + Units.counted(run.seen().clients(), "client")
                + (run.outcome() == Outcome.ABORTED || open == null
                        ? ", because too few operations ended in the time. Allow more time."
                        : run.seen().result().lagged()
                                ? ", because the recorder fell behind. Cap the broker, or use a quieter machine."
                                : " by " + open.requirement().text() + ": " + open.detail() + ".");
    }

    @Override
    public CaseJudge.Judged run(double load, boolean confirming) {
        int clients = (int) load;
        double overheadMs = Schedule.overheadMs(profile);
        double stagesMs = profile.varies() ? Math.ceil(Units.toMs(Shortfall.staged(profile))) : 0;
        // Twice the time in which a broker that answers at once gives enough samples.
        double samplingMs = percentiles.stream()
                .mapToDouble(rule -> 2000.0
                        * (double) Samples.neededFor(100 * rule.share())
                        / rule.perSecondIn(new Roster(profile, clients)))
                .max()
                .orElseThrow();
        runMs = Math.max(
                Math.max(LEAST_RUN_MS, RUN_IN_OVERHEADS * overheadMs), overheadMs + Math.max(samplingMs, stagesMs));
        runs++;
        recorder.run(
                Role.CAPACITY,
                clients,
                profile,
                Loads.measureMs(profile, Math.min(runMs, leftMs())),
                (confirming ? "Confirming " : "Trying ") + clients + " clients on the broker");
        return recorder.lastJudged();
    }

    @Override
    public Outcome outcome(CaseJudge.Judged seen) {
        return outcomeOf(seen);
    }

    /** Few samples can show a miss, as on a broker that is too slow for more, but never a success. */
    static Outcome outcomeOf(CaseJudge.Judged seen) {
        if (seen.verdict() == Verdict.FAILS) {
            return Outcome.MISSED;
        }
        boolean thin = seen.shares().stream()
                .anyMatch(
                        share -> !Samples.enough(share.of(), 100 * share.rule().share()));
        return thin ? Outcome.ABORTED : seen.verdict() == Verdict.HOLDS ? Outcome.MET : Outcome.UNCLEAR;
    }

    @Override
    public int runsLeft() {
        return (int) Math.min(MOST_RUNS - runs, Math.round(leftMs() / runMs));
    }

    private double leftMs() {
        return Units.toMs(recorder.budget().left());
    }
}
