package org.brokercast.bench.load;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.engine.Settings;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Timed;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.search.Ladder;
import org.brokercast.smc.search.Limit;
import org.brokercast.smc.search.LimitSearch;
import org.brokercast.smc.search.Probe;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most load that meets some requirements. Its trials are short, and a run of the full duration confirms the answer.
 */
public final class MaxSearch implements Probe<LoadResult> {
    private static final double CLOSE_ENOUGH = 1.03;

    /** A broker and a generator that use less than this share of their CPU leave room for a long step. */
    private static final double NEARLY_IDLE = 0.15;

    private static final int TRIALS_PER_DURATION = 6;
    private static final double LEAST_TRIAL_MS = 3000;
    private static final double LEAST_RATE_FACTOR = 1e-3;
    private static final int DEADLINE_IN_LIMITS = 4;

    private final Goal goal;
    private final Cap cap;
    private final LoadPlan plan;
    private final List<Requirement> requirements;
    private final Function<LoadPlan, LoadResult> runner;
    private final Progress progress;
    private final Set<Double> tried = new HashSet<>();
    private boolean anyMet;
    private boolean confirming;

    /** What is raised. */
    public enum Goal {
        /** The messages a second of all publishers together. */
        RATE,
        CLIENTS;

        public String phrase(double load) {
            return this == RATE ? Units.brief(load) + " messages a second" : Units.counted(Math.round(load), "client");
        }
    }

    /** One run of the search. Its latencies are those that the load shows. */
    public record Step(
            double load,
            boolean confirmation,
            Verdict verdict,
            @Nullable Double p50Ms,
            @Nullable Double p99Ms,
            long lost) {}

    /** What kept a search from going higher. */
    public enum LimitedBy {
        BROKER,
        /** Brokercast could not keep the pace. */
        GENERATOR,
        /** The broker said that a quota was reached. */
        QUOTA,
        /** Our own in-flight window held the publishers back. */
        WINDOW,
        /** Subscribers left while messages were on their way. */
        DEPARTURES,
        /** The profile has logins, ids or certificates for no more clients. */
        LOGINS,
        /** The generator has open files or ports for no more clients. */
        ROOM,
        /** The broker or the machine ended a run early. */
        STOPPED,
        /** The load that ran was not the one that was asked for. */
        NOT_RUN
    }

    /**
     * The end of a search.
     *
     * @param most the load that a full run confirmed; absent where none did
     * @param cause what the generator lacks, what stopped a run, or what was not run; empty for the other limits
     * @param last the run that confirmed the answer, or else the last one
     */
    public record Result(
            Goal goal,
            Verdict verdict,
            @Nullable Double most,
            LimitedBy limitedBy,
            String cause,
            List<Step> steps,
            LoadResult last) {}

    MaxSearch(
            Goal goal,
            Cap cap,
            LoadPlan plan,
            List<Requirement> requirements,
            Function<LoadPlan, LoadResult> runner,
            Progress progress) {
        this.goal = goal;
        this.cap = cap;
        this.plan = plan;
        this.requirements = requirements;
        this.runner = runner;
        this.progress = progress;
    }

    /** Searches within the room that the generator has for clients. The plan has no stages, and for a rate it has one to start from. */
    public static Result run(
            ClientLimit room,
            Settings settings,
            Progress progress,
            Goal goal,
            LoadPlan plan,
            List<Requirement> requirements,
            Function<LoadPlan, LoadResult> runner) {
        // A broker that we started has the same limit of open files, and needs some for itself.
        int fitting = Math.max(plan.roster().clients(), room.clients() - room.clients() / 50);
        int named = goal == Goal.RATE ? fitting : new Fleet(plan.profile(), settings.access()).mostClients(fitting);
        MaxSearch search = new MaxSearch(goal, settings.cap(), plan, requirements, runner, progress);
        return named < fitting
                ? search.upTo(named, LimitedBy.LOGINS, "")
                : search.upTo(named, LimitedBy.ROOM, room.limit());
    }

    /** {@code whyNoMore} is the limit where even {@code mostClients} meet the requirements. */
    Result upTo(int mostClients, LimitedBy whyNoMore, String lacking) {
        double rate = plan.perSecond();
        Ladder ladder = goal == Goal.RATE
                ? new Ladder(
                        Math.min(rate, Math.max(1, LEAST_RATE_FACTOR * rate)),
                        rate,
                        Double.MAX_VALUE,
                        2,
                        CLOSE_ENOUGH,
                        false)
                : new Ladder(
                        plan.profile().leastClients(), plan.roster().clients(), mostClients, 2, CLOSE_ENOUGH, true);
        Limit<LoadResult> limit = LimitSearch.noisy(ladder, this);
        LimitedBy limitedBy = whyNoMore;
        String cause = lacking;
        double missed = Double.POSITIVE_INFINITY;
        for (Limit.Run<LoadResult> run : limit.runs()) {
            LoadResult load = run.seen();
            if (load.verdict() != Verdict.HOLDS && !load.interrupted() && !load.lostWorkers()) {
                // A clear miss by the broker shortly above says more than a doubtful one just here.
                limitedBy = limitOf(load, limitedBy == LimitedBy.BROKER && missed <= 1.25 * run.load());
                cause = load.notRun().orElse(Objects.requireNonNullElse(load.stoppedBy(), ""));
                missed = Math.min(missed, run.load());
            }
        }
        Limit.Run<LoadResult> last = limit.last();
        boolean confirmed = limit.confirmed().isPresent();
        boolean failsAtTheLeast = last.outcome() == Outcome.MISSED && last.load() <= ladder.least();
        return new Result(
                goal,
                confirmed && limitedBy != LimitedBy.GENERATOR
                        ? Verdict.HOLDS
                        : failsAtTheLeast ? Verdict.FAILS : Verdict.UNDECIDED,
                confirmed ? Double.valueOf(limit.confirmed().getAsDouble()) : null,
                limitedBy,
                cause,
                limit.runs().stream().map(this::step).toList(),
                last.seen());
    }

    private Step step(Limit.Run<LoadResult> run) {
        LoadResult.Spread shown = run.seen().spread(LoadLatency.shownFor(plan.profile()));
        return new Step(
                run.load(),
                run.confirming(),
                Objects.requireNonNull(run.seen().verdict()),
                shown.p50Ms(),
                shown.p99Ms(),
                run.seen().messages().lost());
    }

    @Override
    public LoadResult run(double load, boolean confirming) {
        progress.note((confirming ? "Confirming " : "Trying ") + goal.phrase(load) + ".");
        this.confirming = confirming;
        LoadResult result = runner.apply(planFor(load, confirming));
        boolean met = result.verdict() == Verdict.HOLDS;
        if (!confirming && !tried.add(load) && met) {
            progress.note("The first trial with " + goal.phrase(load)
                    + " missed and the second did not, so the search goes on.");
        }
        anyMet |= met;
        return result;
    }

    @Override
    public Outcome outcome(LoadResult load) {
        if (load.notRun().isPresent()
                || load.interrupted()
                || load.lostWorkers()
                || (load.stoppedBy() != null && (!anyMet || (load.seconds() == 0 && confirming)))) {
            return Outcome.ABORTED;
        }
        if (load.verdict() != Verdict.HOLDS) {
            return load.verdict() == Verdict.FAILS ? Outcome.MISSED : Outcome.UNCLEAR;
        }
        double mostPercent = cap.limits() ? Math.min(100, cap.percent()) : 100;
        boolean nearlyIdle = load.usage().generatorBusy() < NEARLY_IDLE
                && Objects.requireNonNullElse(load.usage().brokerCpuPercent(), 100.0) < NEARLY_IDLE * mostPercent;
        return nearlyIdle ? Outcome.AMPLE : Outcome.MET;
    }

    @Override
    public boolean mayBeHiccup(LoadResult load) {
        Double medianMs = load.spread(LoadLatency.shownFor(plan.profile())).p50Ms();
        return load.messages().unsent() + load.messages().lost() == 0
                && load.stoppedBy() == null
                && (medianMs == null || medianMs < patienceMs());
    }

    /** What kept a run from meeting the requirements. */
    private static LimitedBy limitOf(LoadResult load, boolean brokerNearby) {
        LoadResult.Troubles troubles = load.troubles();
        if (load.notRun().isPresent()) {
            return LimitedBy.NOT_RUN;
        } else if (load.stoppedBy() != null) {
            return LimitedBy.STOPPED;
        } else if (troubles.overQuota() > 0) {
            return LimitedBy.QUOTA;
        } else if (load.verdict() == Verdict.FAILS || brokerNearby) {
            return LimitedBy.BROKER;
        } else if (load.bottleneck() != null) {
            return LimitedBy.GENERATOR;
        } else if (troubles.windowTooSmall()) {
            return LimitedBy.WINDOW;
        } else if (load.messages().unsettled() + troubles.unknown() > 0) {
            return LimitedBy.BROKER;
        }
        return troubles.excused() > 0 ? LimitedBy.DEPARTURES : LimitedBy.GENERATOR;
    }

    /** A message that takes longer is far past every limit. */
    private double patienceMs() {
        return Math.max(
                LEAST_TRIAL_MS / 2,
                DEADLINE_IN_LIMITS
                        * Requirement.percentiles(requirements).stream()
                                .mapToDouble(Requirement.Percentile::limitMs)
                                .max()
                                .orElse(0));
    }

    /** Whether a requirement is about a stream that fires once, which a short trial would not see. */
    private boolean namesEvent() {
        return requirements.stream()
                .flatMap(rule -> Stream.ofNullable(
                        rule instanceof Requirement.Percentile time
                                ? time.scope()
                                : rule instanceof Requirement.Amount amount ? amount.scope() : null))
                .filter(scope -> scope.group() != null || scope.roundTrip() != null)
                .flatMap(scope -> scope.among(plan.roster().streams(), plan.profile()).stream())
                .anyMatch(stream -> stream.trigger() instanceof MessageStream.Once);
    }

    /** The messages a second that a rule is about. */
    private static double perSecond(LoadPlan load, Requirement.Percentile rule) {
        if (rule.group() == null && rule.timed() != Timed.ROUND_TRIP) {
            return load.perSecond();
        }
        FleetTraffic traffic = new FleetTraffic(load.roster());
        return load.rateFactor()
                * rule.scope().among(load.roster().streams(), load.profile()).stream()
                        .mapToDouble(traffic::perSecond)
                        .sum();
    }

    /** A run lasts long enough for its percentiles, and for every client to send. A trial waits only briefly for stragglers. */
    private LoadPlan planFor(double load, boolean confirmation) {
        Roster roster = goal == Goal.CLIENTS ? Roster.ofLoad(plan.profile(), (int) load) : plan.roster();
        double factor = goal == Goal.RATE ? plan.rateFactor() * load / plan.perSecond() : plan.rateFactor();
        LoadPlan full = plan.with(roster, factor, plan.duration(), plan.deadline(), true);
        double neededMs = Requirement.percentiles(requirements).stream()
                .mapToDouble(rule -> 1500 * (double) rule.samplesNeeded() / perSecond(full, rule))
                .filter(Double::isFinite)
                .max()
                .orElse(full.perSecond() == 0 ? 0 : 1500 / full.perSecond());
        double ms = confirmation || namesEvent()
                ? Units.toMs(plan.duration())
                : Math.max(LEAST_TRIAL_MS, Units.toMs(plan.duration()) / TRIALS_PER_DURATION);
        boolean brief = !confirmation && goal == Goal.RATE && plan.standing();
        return plan.with(
                roster,
                factor,
                Units.ofMs(Math.max(Math.min(ms, Units.toMs(plan.duration())), neededMs)),
                brief ? Units.ofMs(Math.min(patienceMs(), Units.toMs(plan.deadline()))) : plan.deadline(),
                confirmation);
    }
}
