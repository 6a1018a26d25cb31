package org.brokercast.bench.verify;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Rigour;
import org.brokercast.smc.stats.Sprt;
import org.brokercast.smc.stats.Windows;
import org.jspecify.annotations.Nullable;

/**
 * One run on the broker, and the requirements that it decides. At most one of them is a percentile, since each needs
 * windows of its own.
 *
 * @param method by which that percentile is decided. Counts always go by what was observed
 * @param claim what a sequential test or a forecast says of the share that is in time; absent for any other
 */
public record VerifyPlan(
        int clients,
        List<Requirement> requirements,
        Method method,
        @Nullable Claim claim) {
    /** From one window of operations to the next: five periods of a quota, so that they meet other stalls. */
    private static final double OPERATION_STRIDE_SECONDS = 0.5;

    private static final int BUDGET_IN_USUAL_TIMES = 2;

    /** A run for each percentile, and one where there is none. Every run holds the counts against their limits too. */
    public static List<VerifyPlan> of(int clients, List<Requirement> requirements, Profile profile, Rigour rigour) {
        List<Requirement.Percentile> percentiles = Requirement.percentiles(requirements);
        return percentiles.isEmpty()
                ? List.of(new VerifyPlan(clients, requirements, Method.OBSERVED, null))
                : percentiles.stream()
                        .map(rule -> {
                            Method method = Method.strongestFor(rule, profile);
                            return new VerifyPlan(
                                    clients,
                                    with(rule, requirements),
                                    method,
                                    method == Method.SEQUENTIAL ? rigour.requirement(rule.share()) : null);
                        })
                        .toList();
    }

    /** Tests a forecast on both sides, beside the counts among {@code requirements}. */
    public static VerifyPlan ofForecast(
            Forecast forecast, Scope scope, List<Requirement> requirements, Profile profile, Rigour rigour) {

        return new VerifyPlan(
                forecast.clients(),
                with(forecastRule(scope, forecast.probability(), forecast.withinMs()), requirements),
                profile.varies() ? Method.OBSERVED : Method.SEQUENTIAL,
                rigour.forecast(forecast.probability()));
    }

    /** What a test of a forecast counts. Its claim decides it. */
    public static Requirement.Percentile forecastRule(Scope scope, double share, double withinMs) {
        return new Requirement.Percentile(
                "the forecast",
                Requirement.Percentile.of(scope, share, withinMs).timed(),
                scope.group(),
                share,
                withinMs);
    }

    private static List<Requirement> with(Requirement.Percentile rule, List<Requirement> all) {
        return Stream.concat(Stream.of(rule), all.stream().filter(other -> !(other instanceof Requirement.Percentile)))
                .toList();
    }

    public Optional<Requirement.Percentile> percentile() {
        return Requirement.percentiles(requirements).stream().findFirst();
    }

    public Scope scope() {
        return percentile().map(Requirement.Percentile::scope).orElse(Scope.SESSIONS);
    }

    /** The claim, if a sequential test decides it. */
    public Optional<Claim> sequential() {
        return Optional.ofNullable(method == Method.SEQUENTIAL ? claim : null);
    }

    /** The way of a sequential test between its bounds. */
    public Optional<Sprt.Path> path(Evidence evidence) {
        return sequential().map(test -> Sprt.Path.of(test, evidence.windows()));
    }

    /** The number by which windows are sized: the clients, or so many operations that a stride takes its time. */
    int population(Profile profile) {
        return (int) Math.ceil(
                scope().operation() == null
                        ? new Roster(profile, clients).sum(group -> scope().occursIn(group) ? 1 : 0)
                        : perSecond(profile) * OPERATION_STRIDE_SECONDS / Windows.STRIDE_IN_CLIENTS);
    }

    private double perSecond(Profile profile) {
        return percentile().orElseThrow().perSecondIn(new Roster(profile, clients));
    }

    /** How long a number of samples takes, if the broker answers at once. */
    private Duration timeFor(long samples, Profile profile) {
        return Units.ofMs(Schedule.overheadMs(profile)
                + 1000.0 * (double) (samples - 1) * Windows.stride(population(profile)) / perSecond(profile));
    }

    /** How long a true claim usually takes to hold. A run that goes by what it observes lasts for its stages, or as long as a load. */
    public Duration usualTime(Profile profile) {
        return sequential()
                .map(test -> timeFor(test.usualSamples(), profile))
                .orElse(profile.varies() ? Shortfall.staged(profile) : Defaults.LOAD_DURATION);
    }

    /** A budget that is rarely too short for a true claim. */
    public Duration ampleTime(Profile profile) {
        return usualTime(profile).multipliedBy(method == Method.SEQUENTIAL ? BUDGET_IN_USUAL_TIMES : 1);
    }

    /** The same for runs that follow one another. */
    public static Duration ampleTime(List<VerifyPlan> plans, Profile profile) {
        return plans.stream().map(plan -> plan.ampleTime(profile)).reduce(Duration.ZERO, Duration::plus);
    }

    /** How much of a budget the run takes at most. */
    Duration length(Profile profile, Duration budget) {
        return profile.varies() ? Collections.min(List.of(budget, Shortfall.staged(profile))) : budget;
    }

    /** What is tested and for how long, in plain words. */
    public String introduce(Profile profile, Duration budget) {
        return "Testing with " + Units.counted(clients, "client")
                + sequential()
                        .map(test -> {
                            Duration least = timeFor(test.leastSamples(), profile);
                            return " until the evidence is clear, for " + Units.clock(budget)
                                    + " at most. A pass takes at least " + Units.clock(least)
                                    + (least.compareTo(budget) > 0 ? ", so that time is too short for one." : ".");
                        })
                        .orElseGet(() -> " for " + Units.clock(length(profile, budget))
                                + ". The verdict goes by what that run shows"
                                + (profile.varies()
                                        ? ", since a sequential test assumes a steady load, and the profile has stages."
                                        : "."));
    }

    /** The hypotheses and the error rates of a sequential test; empty for any other. */
    public Optional<String> hypotheses() {
        return sequential()
                .map(test -> Units.format(
                        "SPRT with %d clients; p is the share of %s within %s ms. It holds for p %s %s and fails for %s, with alpha %s (a false 'fails') and beta %s (a false 'holds'). To hold it needs at least %d windows.",
                        clients,
                        scope().phrase(),
                        Units.plain(percentile().orElseThrow().limitMs()),
                        test.rivals().size() == 2 ? "=" : test.rivals().get(0) < test.probability() ? ">=" : "<=",
                        Units.brief(test.probability()),
                        test.rivals().stream()
                                .map(rival -> (rival < test.probability() ? "p <= " : "p >= ") + Units.brief(rival))
                                .collect(Collectors.joining(" or ")),
                        Units.plain(test.alpha()),
                        Units.plain(test.beta()),
                        test.leastSamples()));
    }
}
