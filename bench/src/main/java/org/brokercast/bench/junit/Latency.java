package org.brokercast.bench.junit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.brokercast.bench.verify.Hypothesis;
import org.brokercast.bench.verify.Shortfall;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.engine.Bench;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;

/** A latency requirement, which a sequential test decides on the live broker. */
public final class Latency {
    /** The longest that a test runs where its author gave no budget. */
    private static final Duration MOST_UNASKED_BUDGET = Duration.ofHours(1);

    private final TestBroker broker;
    private final int clients;
    private final double probability;
    private final Duration within;
    private Profile profile = Profile.DEFAULT;
    private @Nullable Think think;
    private @Nullable Double margin;
    private @Nullable Duration budget;
    private double alpha = Defaults.ERROR_RATE;
    private double beta = Defaults.ERROR_RATE;

    Latency(TestBroker broker, int clients, double probability, Duration within) {
        this.broker = broker;
        this.clients = Profile.checkClients(clients);
        this.probability = Claim.checkRequired(probability);
        this.within = within;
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

    /** Throws an {@link AssertionError} unless the requirement holds. Undecided is no pass. */
    public void check() {
        Profile asked = think == null ? profile : profile.withThink(think);
        Hypothesis hypothesis = new Hypothesis(
                Claim.requirement(probability, margin, alpha, beta), asked.check(clients), Units.toMs(within));
        if (budget == null && hypothesis.usualTime(asked).compareTo(MOST_UNASKED_BUDGET) > 0) {
            throw new InputException("This test would take about " + Units.clock(hypothesis.usualTime(asked))
                    + ". Widen its margin, shorten its think time, or give it a budget.");
        }
        Duration time =
                budget != null ? budget : Collections.min(List.of(MOST_UNASKED_BUDGET, hypothesis.ampleTime(asked)));
        Bench bench = broker.stage().bench();
        bench.prepare(asked);
        bench.progress().note(hypothesis.announce(asked, time));
        Path folder = broker.newFolder("latency");
        Verification result = Verifier.verify(bench, hypothesis, time, folder)
                .despite(Shortfall.ofRecording(asked, bench.settings().profile()));
        String text = Units.format(
                "With %d clients, %s %% of sessions within %s ms: %s. %s%s The recording is in %s.",
                clients,
                Units.plain(100 * probability),
                Units.plain(Units.toMs(within)),
                result.verdict(),
                result.measured() == null
                        ? "No window was completed."
                        : Units.format("About %.3f over %d windows.", result.measured(), result.windows()),
                result.reason().isEmpty() ? "" : " " + result.reason(),
                folder);
        if (result.verdict() != Verdict.HOLDS) {
            throw new AssertionError(text);
        }
        bench.progress().note(text);
    }
}
