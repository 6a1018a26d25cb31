package org.brokercast.bench.verify;

import java.time.Duration;
import java.util.stream.Collectors;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Windows;

/**
 * What a live test is to decide: a claim about the share of a scope's sessions or operations that meet a threshold.
 *
 * @param noneLost whether a single lost message fails it as well
 */
public record Hypothesis(Claim claim, int clients, double withinMs, Scope scope, boolean noneLost) {
    /** From one window of operations to the next: five periods of a quota, so that they meet other stalls. */
    private static final double OPERATION_STRIDE_MS = 500;

    private static final int BUDGET_IN_USUAL_TIMES = 2;

    /** About whole sessions of all groups. */
    public Hypothesis(Claim claim, int clients, double withinMs) {
        this(claim, clients, withinMs, Scope.SESSIONS, false);
    }

    /** The number by which windows are sized: the clients, or so many operations that a stride takes its time. */
    int population(Profile profile) {
        Roster roster = new Roster(profile, clients);
        return (int) Math.ceil(
                scope.operation() == null
                        ? roster.sum(group -> scope.occursIn(group) ? 1 : 0)
                        : scope.perMs(roster) * OPERATION_STRIDE_MS / Windows.STRIDE_IN_CLIENTS);
    }

    /** How long a number of samples takes, if the broker answers at once. */
    Duration timeFor(long samples, Profile profile) {
        return Units.ofMs(Schedule.overheadMs(profile)
                + (double) (samples - 1)
                        * Windows.stride(population(profile))
                        / scope.perMs(new Roster(profile, clients)));
    }

    /** How long a true claim usually takes to hold. */
    public Duration usualTime(Profile profile) {
        return timeFor(claim.usualSamples(), profile);
    }

    /** A budget that is rarely too short for a true claim. */
    public Duration ampleTime(Profile profile) {
        return usualTime(profile).multipliedBy(BUDGET_IN_USUAL_TIMES);
    }

    /** What is tested and for how long, in plain words. */
    public String introduce(Profile profile, Duration budget) {
        Duration least = timeFor(claim.leastSamples(), profile);
        return "Testing with " + Units.counted(clients, "client") + " until the evidence is clear, for "
                + Units.clock(budget) + " at most. A pass takes at least " + Units.clock(least)
                + (least.compareTo(budget) > 0 ? ", so that time is too short for one." : ".");
    }

    /** The hypotheses, the error rates and the least time, for the user to read before the test starts. */
    public String announce(Profile profile, Duration budget) {
        String rivals = claim.rivals().stream()
                .map(rival -> (rival < claim.probability() ? "p <= " : "p >= ") + Units.brief(rival))
                .collect(Collectors.joining(" or "));
        Duration least = timeFor(claim.leastSamples(), profile);
        return Units.format(
                "SPRT with %d clients; p is the share of %s within %s ms. It holds for p %s %s and fails for %s%s, "
                        + "with alpha %s (a false 'fails') and beta %s (a false 'holds'). To hold it needs at least %d windows, about %s; the budget is %s%s.",
                clients,
                scope.phrase(),
                Units.plain(withinMs),
                claim.rivals().size() == 2 ? "=" : claim.rivals().get(0) < claim.probability() ? ">=" : "<=",
                Units.brief(claim.probability()),
                rivals,
                noneLost ? " or one lost message" : "",
                Units.plain(claim.alpha()),
                Units.plain(claim.beta()),
                claim.leastSamples(),
                Units.clock(least),
                Units.clock(budget),
                least.compareTo(budget) > 0 ? ", which is too short for that" : "");
    }
}
