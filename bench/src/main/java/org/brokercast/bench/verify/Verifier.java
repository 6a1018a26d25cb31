package org.brokercast.bench.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Counts;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Sprt;
import org.brokercast.smc.stats.Windows;
import org.jspecify.annotations.Nullable;

/** Runs one case until a sequential test of it is decided, or its time is over. */
public final class Verifier implements Watcher {
    private final VerifyPlan plan;
    private final double limitMs;
    private final Countdown budget;
    private final Progress progress;
    private final Track asMeasured;
    private final Track withoutLag;
    private long sessions;

    /** One view of the sessions: how many were slow and, for a sequential test, their windows and the test of those. */
    private static final class Track {
        final List<Double> samples = new ArrayList<>();
        long slow;
        private @Nullable Sprt test;
        private @Nullable Windows windows;

        Track(VerifyPlan plan, Profile profile, List<Double> earlier) {
            plan.sequential().map(claim -> Sprt.after(claim, earlier)).ifPresent(resumed -> {
                test = resumed;
                windows = new Windows(plan.population(profile), fraction -> {
                    samples.add(fraction);
                    resumed.add(fraction);
                });
            });
        }

        void add(long rank, boolean inTime) {
            slow += inTime ? 0 : 1;
            if (windows != null) {
                windows.add(rank, inTime);
            }
        }

        Verdict verdict() {
            return test == null ? Verdict.UNDECIDED : test.verdict();
        }
    }

    Verifier(VerifyPlan plan, Profile profile, Evidence earlier, Duration budget, Progress progress) {
        this.plan = plan;
        this.limitMs = plan.percentile().map(Requirement.Percentile::limitMs).orElse(Double.MAX_VALUE);
        this.budget = new Countdown(budget);
        this.progress = progress;
        this.asMeasured = new Track(plan, profile, earlier.windows());
        this.withoutLag = new Track(plan, profile, earlier.windowsWithoutLag());
    }

    /**
     * Makes the runs one after another, each with its part of the budget. The first is recorded in {@code folder}, and the
     * others in folders inside it.
     *
     * @param asked the profile before the broker's limits took anything from it
     * @param soFar hears what was measured before an interrupt
     */
    public static Verification verify(
            Bench bench,
            List<VerifyPlan> plans,
            Profile asked,
            Duration budget,
            Path folder,
            Consumer<Verification> soFar) {
        Shortfall shortfall = Shortfall.ofBroker(asked, bench.settings().profile());
        List<Verification> results = new ArrayList<>();
        for (VerifyPlan plan : plans) {
            Duration part = budget.multipliedBy(
                            Math.max(1, plan.ampleTime(asked).toMillis()))
                    .dividedBy(Math.max(1, VerifyPlan.ampleTime(plans, asked).toMillis()));
            shortfall = shortfall.and(Shortfall.ofVarying(asked, part));
            bench.progress().note(plan.introduce(asked, part));
            plan.hypotheses().ifPresent(bench.progress()::detail);
            Path home = results.isEmpty() ? folder : folder.resolve("requirement-" + (results.size() + 1));
            results.add(Verification.of(plan, gather(bench, plan, Evidence.NONE, part, home, soFar)));
        }
        return results.stream().reduce(Verification::and).orElseThrow().despite(shortfall);
    }

    /** Goes on with a test that has seen {@code earlier}, and returns what is new. */
    public static Evidence gather(Bench bench, VerifyPlan plan, Evidence earlier, Duration budget, Path folder) {
        return gather(bench, plan, earlier, budget, folder, soFar -> {});
    }

    private static Evidence gather(
            Bench bench,
            VerifyPlan plan,
            Evidence earlier,
            Duration budget,
            Path folder,
            Consumer<Verification> soFar) {
        Profile profile = bench.settings().profile();
        Duration length = plan.length(profile, budget);
        try (Recorder recorder = new Recorder(bench, folder, "verify", length)) {
            Verifier verifier = new Verifier(plan, profile, earlier, length, bench.progress());
            try {
                Observation seen =
                        recorder.run(Role.TRAIN, plan.clients(), profile, Math.max(1, Units.toMs(length)), verifier);
                recorder.complete();
                return verifier.evidence(
                        recorder.lastJudged().counts(),
                        seen.result().lagged(),
                        seen.result().saturated());
            } catch (CancellationException e) {
                soFar.accept(Verification.interrupted(plan, verifier.evidence(Counts.NONE, false, false)));
                throw e;
            }
        }
    }

    @Override
    public Scope scope() {
        return plan.scope();
    }

    /** A count is known only once every message is settled. */
    @Override
    public boolean patient() {
        return plan.requirements().stream().anyMatch(Requirement.Amount.class::isInstance);
    }

    @Override
    public void session(SessionResult session) {
        sessions++;
        asMeasured.add(session.rank(), session.slowestMs() <= limitMs);
        withoutLag.add(session.rank(), session.withoutLagMs() <= limitMs);
    }

    /** A run that goes by what it observes ends by itself, when its last session has. */
    @Override
    public boolean proceed() {
        progress.update("Testing on the broker", budget.left());
        boolean open = asMeasured.verdict() == Verdict.UNDECIDED
                || (asMeasured.verdict() == Verdict.FAILS && withoutLag.verdict() == Verdict.UNDECIDED);
        return plan.method() == Method.OBSERVED || (open && !budget.expired());
    }

    Evidence evidence(Counts counts, boolean lagged, boolean saturated) {
        return new Evidence(
                asMeasured.samples,
                withoutLag.samples,
                sessions,
                counts.proven(Counted.LOST),
                lagged,
                saturated,
                Units.toMs(budget.spent()) / 1000,
                null,
                counts.plus(Counted.SLOW, asMeasured.slow, Math.max(0, asMeasured.slow - withoutLag.slow)));
    }
}
