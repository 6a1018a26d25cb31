package org.brokercast.bench.junit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.engine.Bench;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.smc.stats.Rigour;
import org.jspecify.annotations.Nullable;

/** Requirements on the live broker. A sequential test decides each percentile, and a count goes by what was observed. */
public final class Latency {
    /** The longest that a test runs where its author gave no budget. */
    private static final Duration MOST_UNASKED_BUDGET = Duration.ofHours(1);

    private final TestBroker broker;
    private final int clients;
    private final List<Requirement> requirements;
    private Profile profile = Profile.DEFAULT;
    private @Nullable Think think;
    private @Nullable Double margin;
    private @Nullable Duration budget;
    private double alpha = Defaults.ERROR_RATE;
    private double beta = Defaults.ERROR_RATE;

    Latency(TestBroker broker, int clients, List<Requirement> requirements) {
        InputException.require(!requirements.isEmpty(), "Give at least one rule, such as \"p99<50ms\".");
        this.broker = broker;
        this.clients = Profile.checkClients(clients);
        this.requirements = requirements;
    }

    /** A profile's file, or a built-in name. */
    public Latency profile(String name) {
        profile = Profile.named(name, Path.of(""));
        return this;
    }

    /** The pause before each operation, such as {@code 0..20ms}. The test's length is in proportion to it. */
    public Latency think(String range) {
        think = Think.parse(range);
        return this;
    }

    /** How far above the required probability the truth must be to hold reliably: by default 0.05, or half the way to 1. */
    public Latency margin(double distance) {
        margin = distance;
        return this;
    }

    /** The rates of a false failure and of a false pass: by default 0.01 each. */
    public Latency errors(double falseFailure, double falsePass) {
        alpha = falseFailure;
        beta = falsePass;
        return this;
    }

    /** When the test ends undecided: by default after twice the time that a true requirement usually needs, and an hour at most. */
    public Latency budget(Duration time) {
        budget = time;
        return this;
    }

    /** Throws an {@link AssertionError} unless every requirement holds. Undecided is no pass. */
    public void check() {
        Calls.run(this::decide);
    }

    private void decide() {
        Profile asked = think == null ? profile : profile.withThink(think);
        List<VerifyPlan> plans = VerifyPlan.of(
                asked.check(clients),
                Instrument.RECORDING.check(requirements, asked),
                asked,
                new Rigour(margin, alpha, beta));
        Duration usual = plans.stream().map(plan -> plan.usualTime(asked)).reduce(Duration.ZERO, Duration::plus);
        if (budget == null && usual.compareTo(MOST_UNASKED_BUDGET) > 0) {
            throw new InputException("This test would take about " + Units.clock(usual)
                    + ". Widen its margin, shorten its think time, or give it a budget.");
        }
        Duration time = budget != null
                ? budget
                : Collections.min(List.of(MOST_UNASKED_BUDGET, VerifyPlan.ampleTime(plans, asked)));
        Bench bench = broker.stage().bench();
        bench.prepare(asked);
        Path folder = broker.newFolder("latency");
        Verification result = Verifier.verify(bench, plans, asked, time, folder, soFar -> {});
        String text = describe(clients, result) + "\nThe recording is in " + folder + ".";
        if (result.verdict() != Verdict.HOLDS) {
            throw new AssertionError(text);
        }
        bench.progress().note(text);
    }

    /** A line for each requirement that was asked for, and for each implied one that did not hold. */
    static String describe(int clients, Verification result) {
        return result.requirements().stream()
                        .filter(finding -> finding.written()
                                || finding.verdict() == Verdict.FAILS
                                || (result.verdict() == Verdict.UNDECIDED && finding.verdict() != Verdict.HOLDS))
                        .map(finding -> "With " + Units.counted(clients, "client") + ", "
                                + finding.requirement().phrase() + ": " + finding.verdict() + ". "
                                + finding.reason().sentence())
                        .collect(Collectors.joining("\n"))
                + switch (result.remedy()) {
                    case MORE_TIME -> "\nGive the test a longer budget(), or a wider margin().";
                    case LESS_WORK_FOR_US -> "\nUse fewer clients, a longer think() or a quieter machine.";
                    case WIDER_WINDOW, NONE -> "";
                };
    }
}
