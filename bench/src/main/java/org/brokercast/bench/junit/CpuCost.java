package org.brokercast.bench.junit;

import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.bench.verify.LiveComparison;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;

/** A regression gate on a broker's CPU time per operation, which runs it beside a baseline. */
public final class CpuCost {
    private final TestBroker baseline;
    private final TestBroker broker;
    private final double percent;
    private Profile profile = LiveComparison.PROFILE;
    private int clients = LiveComparison.CLIENTS;
    private Duration budget = Defaults.LIVE_COMPARISON_BUDGET;

    CpuCost(TestBroker baseline, TestBroker broker, double percent) {
        InputException.require(percent >= 0, "A tolerance is a percentage of 0 or more, such as 5.");
        this.baseline = baseline;
        this.broker = broker;
        this.percent = percent;
    }

    /** A profile's file, or a built-in name. By default it is the thesis's, with think times of 0..20ms. */
    public CpuCost profile(String name) {
        profile = Profile.named(name, Path.of(""));
        return this;
    }

    /** By default 30. */
    public CpuCost clients(int count) {
        clients = count;
        return this;
    }

    /** When the test ends undecided: by default after 3 minutes. */
    public CpuCost budget(Duration time) {
        budget = time;
        return this;
    }

    /** Throws an {@link AssertionError} unless the broker is surely within the tolerance. Undecided is no pass. */
    public void check() {
        Calls.run(this::decide);
    }

    private void decide() {
        Progress log = new LoggedProgress();
        LiveComparison result = LiveComparison.run(
                baseline.entry(),
                broker.entry(),
                new LiveComparison.Trial(broker.settings(profile), clients, percent / 100, budget),
                broker.newFolder("cpu-cost"),
                log);
        if (result.verdict() != Verdict.HOLDS) {
            throw new AssertionError(result.text());
        }
        log.note(result.text());
    }
}
