package org.brokercast.bench.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most load that meets some requirements. Short trials raise the load until one misses, and then close in on
 * the limit. A run of the full duration must confirm the answer, and lowers it where it does not.
 */
public final class MaxSearch {
    private static final double CLOSE_ENOUGH = 1.06;
    private static final double STEP_DOWN = 0.88;
    private static final int MOST_CONFIRMATIONS = 6;
    private static final int TRIALS_PER_DURATION = 6;
    private static final double LEAST_TRIAL_MS = 3000;
    private static final double LEAST_RATE_FACTOR = 1e-3;
    private static final int DEADLINE_IN_LIMITS = 4;

    private final Goal goal;
    private final LoadPlan plan;
    private final List<LoadRequirement> requirements;
    private final Function<LoadPlan, LoadResult> runner;
    private final Progress progress;
    private final List<Step> steps = new ArrayList<>();
    private final double least;
    private final double most;
    private String limit;
    private double missed = Double.POSITIVE_INFINITY;
    private double met;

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

    /**
     * The end of a search.
     *
     * @param most the load that a full run confirmed; absent where none did
     * @param limitedBy {@code broker}, {@code generator}, or a sentence on what else kept the search from going higher
     * @param last the run that confirmed the answer, or else the last one
     */
    public record Outcome(
            Goal goal, Verdict verdict, @Nullable Double most, String limitedBy, List<Step> steps, LoadResult last) {
        public static final String BROKER = "broker";
        public static final String GENERATOR = "generator";
    }

    /** The search goes up to {@code mostClients}, for the reason in {@code whyNoMore}. */
    MaxSearch(
            Goal goal,
            LoadPlan plan,
            List<LoadRequirement> requirements,
            int mostClients,
            String whyNoMore,
            Function<LoadPlan, LoadResult> runner,
            Progress progress) {
        this.goal = goal;
        this.plan = plan;
        this.requirements = requirements;
        this.runner = runner;
        this.progress = progress;
        this.least = goal == Goal.RATE
                ? Math.min(plan.perSecond(), Math.max(1, LEAST_RATE_FACTOR * plan.perSecond()))
                : plan.profile().leastClients();
        this.most = goal == Goal.RATE ? Double.MAX_VALUE : mostClients;
        this.limit = whyNoMore;
    }

    /** Refuses a search that cannot work, before anything connects. */
    public static void check(Goal goal, LoadPlan plan, List<LoadRequirement> requirements) {
        InputException.require(
                !requirements.isEmpty(), "--find-max needs something to meet, such as --require 'p99<50ms'.");
        InputException.require(
                plan.profile().stages().isEmpty(),
                "--find-max sets the load itself, so it takes a profile without stages.");
        InputException.require(
                goal != Goal.RATE
                        || (plan.perSecond() > 0
                                && plan.profile().groups().stream().noneMatch(LoadPlan::unpaced)),
                "--find-max rate needs publishers with a rate to start from. Give one such as --rate 10/s.");
    }

    /** Searches within the room that the generator has for clients. */
    public static Outcome run(
            ClientLimit room,
            Access access,
            Progress progress,
            Goal goal,
            LoadPlan plan,
            List<LoadRequirement> requirements,
            Function<LoadPlan, LoadResult> runner) {
        // A broker that we started has the same limit of open files, and needs some for itself.
        int fitting = Math.max(plan.roster().clients(), room.clients() - room.clients() / 50);
        int named = goal == Goal.RATE ? fitting : new Fleet(plan.profile(), access).mostClients(fitting);
        return new MaxSearch(
                        goal,
                        plan,
                        requirements,
                        named,
                        named < fitting
                                ? "The profile has logins, ids or certificates for no more clients."
                                : "For more, the generator lacks " + room.limit() + ".",
                        runner,
                        progress)
                .run();
    }

    Outcome run() {
        double load = goal == Goal.RATE ? plan.perSecond() : plan.roster().clients();
        while (true) {
            LoadResult result = attempt(load, false);
            if (result.notRun().isPresent()) {
                return new Outcome(
                        goal, Verdict.UNDECIDED, null, result.notRun().get(), steps, result);
            }
            if (result.interrupted() || result.lostWorkers() || (result.stoppedBy() != null && met == 0)) {
                return new Outcome(goal, Verdict.UNDECIDED, null, limit, steps, result);
            }
            double next = whole(
                    missed == Double.POSITIVE_INFINITY
                            ? Math.min(most, load * growth(result))
                            : met == 0 ? Math.max(least, missed / 4) : Math.sqrt(met * missed));
            if (next <= met || next >= missed || missed <= CLOSE_ENOUGH * met) {
                return met == 0
                        ? new Outcome(goal, Objects.requireNonNull(result.verdict()), null, limit, steps, result)
                        : confirm();
            }
            load = next;
        }
    }

    /** A broker that was seen to be nearly idle can take a long stride. */
    private static double growth(LoadResult result) {
        return result.generatorBusy() < 0.15 && Objects.requireNonNullElse(result.brokerCpuPercent(), 100.0) < 15
                ? 4
                : 2;
    }

    private double whole(double load) {
        return goal == Goal.CLIENTS ? Math.rint(load) : Double.parseDouble(Units.brief(load));
    }

    private Outcome confirm() {
        double load = met;
        for (int tries = 1; ; tries++) {
            LoadResult result = attempt(load, true);
            if (result.verdict() == Verdict.HOLDS) {
                return new Outcome(
                        goal,
                        limit.equals(Outcome.GENERATOR) ? Verdict.UNDECIDED : Verdict.HOLDS,
                        load,
                        limit,
                        steps,
                        result);
            }
            double lower = Math.max(
                    least, Math.min(whole(load * Math.pow(STEP_DOWN, tries)), goal == Goal.CLIENTS ? load - 1 : load));
            if (tries == MOST_CONFIRMATIONS
                    || lower >= load
                    || result.interrupted()
                    || result.lostWorkers()
                    || result.seconds() == 0) {
                return new Outcome(
                        goal,
                        lower >= load ? Objects.requireNonNull(result.verdict()) : Verdict.UNDECIDED,
                        null,
                        limit,
                        steps,
                        result);
            }
            load = lower;
        }
    }

    private LoadResult attempt(double load, boolean confirmation) {
        progress.note((confirmation ? "Confirming " : "Trying ") + goal.phrase(load) + ".");
        LoadResult result = runner.apply(planFor(load, confirmation));
        // One hiccup of a shared machine must not end the search far below the limit.
        if (!confirmation
                && result.verdict() != Verdict.HOLDS
                && missed == Double.POSITIVE_INFINITY
                && result.unsent() + result.lost() == 0
                && !result.interrupted()
                && !result.lostWorkers()
                && result.stoppedBy() == null) {
            result = runner.apply(planFor(load, false));
        }
        Verdict verdict = Objects.requireNonNull(result.verdict());
        LoadResult.Spread shown = result.spread(plan.shownLatency());
        steps.add(new Step(load, confirmation, verdict, shown.p50Ms(), shown.p99Ms(), result.lost()));
        if (verdict == Verdict.HOLDS) {
            met = Math.max(met, load);
        } else if (!result.interrupted() && !result.lostWorkers()) {
            limit = limitOf(result, load);
            missed = Math.min(missed, load);
        }
        return result;
    }

    /** What kept a run from meeting the requirements. */
    private String limitOf(LoadResult result, double load) {
        LoadResult.Troubles troubles = result.troubles();
        // A clear miss by the broker shortly above says more than a doubtful one just here.
        boolean brokerNearby = limit.equals(Outcome.BROKER) && missed <= 1.25 * load;
        if (result.stoppedBy() != null) {
            return result.stoppedBy();
        } else if (troubles.overQuota() > 0) {
            return "Above that, the broker said that a quota was reached, so this is the quota and not its capacity.";
        } else if (result.verdict() == Verdict.FAILS || brokerNearby) {
            return Outcome.BROKER;
        } else if (result.bottleneck() != null) {
            return Outcome.GENERATOR;
        } else if (troubles.windowTooSmall()) {
            return "Above that, our own in-flight window held the publishers back. Raise --in-flight.";
        } else if (result.unsettled() + troubles.unknown() > 0) {
            return Outcome.BROKER;
        }
        return troubles.excused() > 0
                ? "Above that, subscribers left while messages were on their way, so it was not clear whether the requirements were met."
                : Outcome.GENERATOR;
    }

    /** A run lasts long enough for its percentiles, and for every client to send. A trial waits only briefly for stragglers. */
    private LoadPlan planFor(double load, boolean confirmation) {
        Roster roster = goal == Goal.CLIENTS ? Roster.ofLoad(plan.profile(), (int) load) : plan.roster();
        double factor = goal == Goal.RATE ? plan.rateFactor() * load / plan.perSecond() : plan.rateFactor();
        double perSecond = plan.with(roster, factor, plan.duration(), plan.deadline(), true)
                .perSecond();
        List<LoadRequirement.Percentile> percentiles = requirements.stream()
                .filter(LoadRequirement.Percentile.class::isInstance)
                .map(LoadRequirement.Percentile.class::cast)
                .toList();
        double neededMs = perSecond == 0
                ? 0
                : 1500
                        * (double) percentiles.stream()
                                .mapToLong(PercentileJudge::samplesNeeded)
                                .max()
                                .orElse(1)
                        / perSecond;
        double ms = confirmation
                ? Units.toMs(plan.duration())
                : Math.max(LEAST_TRIAL_MS, Units.toMs(plan.duration()) / TRIALS_PER_DURATION);
        double waitMs = Math.max(
                LEAST_TRIAL_MS / 2,
                DEADLINE_IN_LIMITS
                        * percentiles.stream()
                                .mapToDouble(LoadRequirement.Percentile::limitMs)
                                .max()
                                .orElse(0));
        boolean brief = !confirmation && goal == Goal.RATE && plan.standing();
        return plan.with(
                roster,
                factor,
                Units.ofMs(Math.max(Math.min(ms, Units.toMs(plan.duration())), neededMs)),
                brief ? Units.ofMs(Math.min(waitMs, Units.toMs(plan.deadline()))) : plan.deadline(),
                confirmation);
    }
}
