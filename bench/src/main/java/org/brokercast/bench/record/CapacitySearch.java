package org.brokercast.bench.record;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.brokercast.engine.Bench;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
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
    private static final int RUNS_IN_A_BUDGET = 6;

    /** A broker near its limit gives fewer samples than one that answers at once. */
    private static final double SAMPLES_TO_SPARE = 1.5;

    /** A step of fewer clients is within the noise of a run. */
    private static final double LEAST_STRIDE_IN_CLIENTS = 2;

    /** So many runs left keep a search from turning to its confirmation. */
    private static final int ENOUGH_FOR_A_TRIAL = 3;

    private final Recorder recorder;
    private final Profile profile;
    private final List<Requirement.Percentile> percentiles;
    private final double plannedMs;
    private final double overtimeMs;
    private final List<Limit.Run<CaseJudge.Judged>> made = new ArrayList<>();
    private double runMs;

    private CapacitySearch(Recorder recorder, List<Requirement> requirements, Duration budget, Duration overtime) {
        this.plannedMs = Units.toMs(budget);
        this.overtimeMs = Units.toMs(overtime);
        this.recorder = recorder;
        this.profile = recorder.settings().profile();
        this.percentiles = Requirement.percentiles(requirements);
        recorder.require(requirements);
    }

    /** Starts from a forecast, and records the cases in {@code folder}. It runs at least one, whatever the budget. One of the requirements is a percentile. */
    public static SeenCapacity find(
            Bench bench, int forecast, List<Requirement> requirements, Duration budget, Path folder) {
        return find(bench, forecast, requirements, budget, Duration.ZERO, folder);
    }

    /** The same, which takes up to {@code overtime} longer while it lacks a miss, or a success below every miss. */
    public static SeenCapacity find(
            Bench bench,
            int forecast,
            List<Requirement> requirements,
            Duration budget,
            Duration overtime,
            Path folder) {
        try (Recorder recorder = new Recorder(bench, folder, "capacity", budget.plus(overtime))) {
            Ladder ladder = new Ladder(
                    bench.settings().profile().leastClients(),
                    forecast,
                    Loads.whole(Profile.MAX_CLIENTS),
                    Math.max(1.15, Math.min(2, 1 + LEAST_STRIDE_IN_CLIENTS / Math.max(1, forecast))),
                    1.07,
                    true);
            Limit<CaseJudge.Judged> limit =
                    LimitSearch.noisy(ladder, new CapacitySearch(recorder, requirements, budget, overtime));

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

        double samplingMs = percentiles.stream()
                .mapToDouble(rule -> 1000
                        * SAMPLES_TO_SPARE
                        * (double) Samples.neededFor(100 * rule.share())
                        / rule.perSecondIn(new Roster(profile, clients)))
                .max()
                .orElseThrow();
        runMs = Math.max(
                Math.max(LEAST_RUN_MS, Math.min(RUN_IN_OVERHEADS * overheadMs, plannedMs / RUNS_IN_A_BUDGET)),
                overheadMs + Math.max(Math.max(samplingMs, overheadMs), stagesMs));

        double measureMs = Math.max(
                profile.varies() ? profile.stagesMs() : 0, Loads.measureMs(profile, Math.min(runMs, leftMs())));
        recorder.run(
                Role.CAPACITY,
                clients,
                profile,
                measureMs,
                untilHopeless(
                        clients,
                        measureMs,
                        (confirming ? "Confirming " : "Trying ") + clients + " clients on the broker"));
        made.add(new Limit.Run<>(load, confirming, outcomeOf(recorder.lastJudged()), recorder.lastJudged()));
        return recorder.lastJudged();
    }

    /** Ends a steady run once so many have been too slow that it would miss the first percentile, however quick all the rest were. */
    private Watcher untilHopeless(int clients, double measureMs, String activity) {
        Requirement.Percentile rule = percentiles.get(0);
        double mostSamples = SAMPLES_TO_SPARE * rule.perSecondIn(new Roster(profile, clients)) * measureMs / 1000;
        return new Watcher() {
            private long slow;

            @Override
            public Scope scope() {
                return rule.scope();
            }

            @Override
            public boolean patient() {
                return true;
            }

            @Override
            public void session(SessionResult session) {
                slow += session.withoutLagMs() > rule.limitMs() ? 1 : 0;
            }

            @Override
            public boolean proceed() {
                recorder.update(activity);
                return profile.varies() || slow <= (1 - rule.share()) * mostSamples;
            }
        };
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
        Limit<CaseJudge.Judged> soFar = new Limit<>(made);
        boolean oneSided = overtimeMs > 0 && (soFar.met() == 0 || Double.isInfinite(soFar.ceiling()));
        long affordable = Math.round((leftMs() - (oneSided ? 0 : overtimeMs)) / runMs);
        return (int) Math.min(
                MOST_RUNS - made.size(),
                oneSided && affordable > 0 ? Math.max(ENOUGH_FOR_A_TRIAL, affordable) : Math.max(0, affordable));
    }

    private double leftMs() {
        return Units.toMs(recorder.budget().left());
    }
}
