package org.brokercast.bench.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import org.brokercast.bench.Bench;
import org.brokercast.bench.record.Recorder;
import org.brokercast.bench.run.Watcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Schedule;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Sprt;
import org.brokercast.smc.stats.Verdict;
import org.brokercast.smc.stats.Windows;

/**
 * Runs one steady case until a sequential test of its sessions is decided, or the budget is spent.
 *
 * <p>A second test sees the same sessions with the recorder's own lag taken off. A claim fails only if it fails there
 * too, so a lagging recorder leaves it undecided.
 */
public final class Verifier implements Watcher {
    private final Claim claim;
    private final int clients;
    private final double withinMs;
    private final Countdown budget;
    private final Progress progress;
    private final Sprt asMeasured;
    private final Sprt withoutLag;
    private final Windows measuredWindows;
    private final Windows lagFreeWindows;
    private long sessions;

    Verifier(Claim claim, int clients, double withinMs, Duration budget, Progress progress) {
        this.claim = claim;
        this.clients = clients;
        this.withinMs = withinMs;
        this.budget = new Countdown(budget);
        this.progress = progress;
        this.asMeasured = new Sprt(claim);
        this.withoutLag = new Sprt(claim);
        this.measuredWindows = new Windows(clients, asMeasured::add);
        this.lagFreeWindows = new Windows(clients, withoutLag::add);
    }

    /** How long a number of samples takes, if the broker answers at once. */
    public static Duration timeFor(long samples, int clients, Profile profile) {
        return Units.ofMs(Schedule.overheadMs(profile)
                + (samples - 1) * Windows.sessionsPerSample(clients) * profile.sessionMs());
    }

    /** The hypotheses, the error rates and the least time, for the user to read before the test starts. */
    public static String announce(Claim claim, int clients, double withinMs, Profile profile, Duration budget) {
        String rivals = claim.rivals().stream()
                .map(rival -> (rival < claim.probability() ? "p <= " : "p >= ") + Units.brief(rival))
                .collect(Collectors.joining(" or "));
        Duration least = timeFor(claim.leastSamples(), clients, profile);
        return Units.format(
                "SPRT with %d clients; p is the share of sessions within %s ms. It holds for p %s %s and fails for %s, "
                        + "with alpha %s (a false 'fails') and beta %s (a false 'holds'). To hold it needs at least %d windows, about %s; the budget is %s%s.",
                clients,
                Units.plain(withinMs),
                claim.rivals().size() == 2 ? "=" : claim.rivals().get(0) < claim.probability() ? ">=" : "<=",
                Units.brief(claim.probability()),
                rivals,
                Units.plain(claim.alpha()),
                Units.plain(claim.beta()),
                claim.leastSamples(),
                Units.clock(least),
                Units.clock(budget),
                least.compareTo(budget) > 0 ? ", which is too short for that" : "");
    }

    /** Tests a claim, and records the operations in {@code folder}. */
    public static Verification verify(
            Bench bench, Claim claim, int clients, double withinMs, Duration budget, Path folder) {
        try (Recorder recorder = new Recorder(bench, folder, "verify", budget)) {
            Verifier verifier = new Verifier(claim, clients, withinMs, budget, bench.progress());
            Observation seen = recorder.run(
                    Role.TRAIN, clients, bench.settings().profile(), Math.max(1, Units.toMs(budget)), verifier);
            recorder.complete();
            return verifier.conclude(seen.result());
        }
    }

    @Override
    public void session(SessionResult session) {
        sessions++;
        measuredWindows.add(session.rank(), session.slowestMs() <= withinMs);
        lagFreeWindows.add(session.rank(), session.withoutLagMs() <= withinMs);
    }

    @Override
    public boolean proceed() {
        progress.update("Testing on the broker, " + asMeasured.samples() + " windows", budget.left());
        boolean open = asMeasured.verdict() == Verdict.UNDECIDED
                || (asMeasured.verdict() == Verdict.FAILS && withoutLag.verdict() == Verdict.UNDECIDED);
        return open && !budget.expired();
    }

    Verification conclude(Case.Result result) {
        Verdict verdict = asMeasured.verdict();
        String reason = verdict == Verdict.UNDECIDED ? "The budget ran out. Raise --budget, or widen --margin." : "";
        if (result.saturated()
                || (verdict == Verdict.FAILS && (withoutLag.verdict() != Verdict.FAILS || result.lagged()))) {
            verdict = Verdict.UNDECIDED;
            reason =
                    "The recorder lagged, so the outcome may be its own doing. Use fewer clients, longer think times or a quieter machine.";
        }
        return new Verification(
                verdict,
                clients,
                withinMs,
                claim,
                asMeasured.samples(),
                sessions,
                asMeasured.mean(),
                Units.toMs(budget.spent()) / 1000,
                reason);
    }
}
