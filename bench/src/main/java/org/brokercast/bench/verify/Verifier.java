package org.brokercast.bench.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.engine.ledger.Absence;
import org.brokercast.engine.run.CaseAccount;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Sprt;
import org.brokercast.smc.stats.Windows;

/** Runs one steady case until a sequential test of it is decided, or the budget is spent. */
public final class Verifier implements Watcher {
    private final Hypothesis hypothesis;
    private final Countdown budget;
    private final Progress progress;
    private final Track asMeasured;
    private final Track withoutLag;
    private long sessions;
    private long lostNearOwnPause;

    /** One view of the sessions: their windows, and the test of those. */
    private static final class Track {
        final List<Double> samples = new ArrayList<>();
        final Sprt test;
        final Windows windows;

        Track(Claim claim, int population, List<Double> earlier) {
            Sprt resumed = Sprt.after(claim, earlier);
            test = resumed;
            windows = new Windows(population, fraction -> {
                samples.add(fraction);
                resumed.add(fraction);
            });
        }
    }

    Verifier(Hypothesis hypothesis, Profile profile, Evidence earlier, Duration budget, Progress progress) {
        this.hypothesis = hypothesis;
        this.budget = new Countdown(budget);
        this.progress = progress;
        int population = hypothesis.population(profile);
        this.asMeasured = new Track(hypothesis.claim(), population, earlier.windows());
        this.withoutLag = new Track(hypothesis.claim(), population, earlier.windowsWithoutLag());
    }

    /** Tests a hypothesis, and records the operations in {@code folder}. */
    public static Verification verify(Bench bench, Hypothesis hypothesis, Duration budget, Path folder) {
        return Verification.of(hypothesis, gather(bench, hypothesis, Evidence.NONE, budget, folder));
    }

    /** The same, where {@code soFar} hears what was measured before an interrupt. That decides nothing. */
    public static Verification verify(
            Bench bench, Hypothesis hypothesis, Duration budget, Path folder, Consumer<Verification> soFar) {
        return Verification.of(hypothesis, gather(bench, hypothesis, Evidence.NONE, budget, folder, soFar));
    }

    /** Goes on with a test that has seen {@code earlier}, and returns what is new. */
    public static Evidence gather(Bench bench, Hypothesis hypothesis, Evidence earlier, Duration budget, Path folder) {
        return gather(bench, hypothesis, earlier, budget, folder, soFar -> {});
    }

    private static Evidence gather(
            Bench bench,
            Hypothesis hypothesis,
            Evidence earlier,
            Duration budget,
            Path folder,
            Consumer<Verification> soFar) {
        Profile profile = bench.settings().profile();
        try (Recorder recorder = new Recorder(bench, folder, "verify", budget)) {
            Verifier verifier = new Verifier(hypothesis, profile, earlier, budget, bench.progress());
            try {
                Observation seen = recorder.run(
                        Role.TRAIN, hypothesis.clients(), profile, Math.max(1, Units.toMs(budget)), verifier);
                recorder.complete();
                return verifier.evidence(seen.result());
            } catch (CancellationException e) {
                soFar.accept(verifier.interrupted());
                throw e;
            }
        }
    }

    @Override
    public Scope scope() {
        return hypothesis.scope();
    }

    @Override
    public boolean patient() {
        return hypothesis.noneLost();
    }

    @Override
    public void session(SessionResult session) {
        sessions++;
        asMeasured.windows.add(session.rank(), session.slowestMs() <= hypothesis.withinMs());
        withoutLag.windows.add(session.rank(), session.withoutLagMs() <= hypothesis.withinMs());
    }

    @Override
    public boolean proceed() {
        progress.update("Testing on the broker", budget.left());
        boolean open = asMeasured.test.verdict() == Verdict.UNDECIDED
                || (asMeasured.test.verdict() == Verdict.FAILS && withoutLag.test.verdict() == Verdict.UNDECIDED);
        return open && !budget.expired();
    }

    private Verification interrupted() {
        return new Verification(
                Verdict.UNDECIDED,
                hypothesis.clients(),
                hypothesis.withinMs(),
                hypothesis.scope(),
                hypothesis.claim(),
                asMeasured.test.samples(),
                sessions,
                asMeasured.test.mean(),
                Units.toMs(budget.spent()) / 1000,
                "The test was interrupted, so this is only what it had seen so far.");
    }

    @Override
    public void account(CaseAccount account) {
        lostNearOwnPause = account.missing().nearOwnDelay(Absence.LOST);
    }

    Evidence evidence(Case.Result result) {
        Messages messages = result.messages();
        return new Evidence(
                asMeasured.samples,
                withoutLag.samples,
                sessions,
                messages.lost() - lostNearOwnPause,
                result.lagged(),
                result.saturated(),
                Units.toMs(budget.spent()) / 1000,
                new Evidence.Mishaps(
                        messages.faultsOrNone().altered(),
                        messages.left() + messages.faultsOrNone().unknown() + lostNearOwnPause));
    }
}
