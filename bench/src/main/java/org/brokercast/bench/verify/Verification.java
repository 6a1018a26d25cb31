package org.brokercast.bench.verify;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.bench.record.CaseJudge;
import org.brokercast.model.Samples;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Remedy;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Sprt;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a test on a live broker. Where it had several percentiles, the figures are those of the one that fared worst.
 *
 * @param withinMs absent where only counts were required
 * @param claim absent where a requirement went by what was observed
 * @param windows how many samples a sequential test took
 * @param measured the share that was in time. A sequential test stops when it can, so its figure is a rough estimate
 * @param reason in sentences: why there is no verdict, or what failed it, unless that is the sequential test; else empty
 * @param requirements a finding for each
 */
public record Verification(
        Verdict verdict,
        int clients,
        @Nullable Double withinMs,
        Scope scope,
        @Nullable Claim claim,
        long windows,
        long sessions,
        @Nullable Double measured,
        double seconds,
        String reason,
        Method method,
        List<Finding> requirements) {

    public static Verification of(VerifyPlan plan, Evidence evidence) {
        return of(
                plan,
                evidence,
                CaseJudge.findings(
                        plan.requirements(),
                        evidence.counted(),
                        evidence.saturated(),
                        rule -> plan.sequential()
                                .map(claim -> sequentially(rule, claim, evidence))
                                .orElseGet(() -> asObserved(rule, plan.claim(), evidence))));
    }

    /** What was measured before an interrupt decides nothing. */
    static Verification interrupted(VerifyPlan plan, Evidence soFar) {
        return of(
                plan,
                soFar,
                plan.requirements().stream()
                        .map(rule -> new Finding(rule, Verdict.UNDECIDED, new Reason.Unfinished(true)))
                        .toList());
    }

    private static Verification of(VerifyPlan plan, Evidence evidence, List<Finding> findings) {
        Sprt test = plan.sequential()
                .map(claim -> Sprt.after(claim, evidence.windows()))
                .orElse(null);
        Verdict verdict = Finding.verdictOn(findings).orElseThrow();
        return new Verification(
                verdict,
                plan.clients(),
                plan.percentile().map(Requirement.Percentile::limitMs).orElse(null),
                plan.scope(),
                plan.claim(),
                test == null ? 0 : test.samples(),
                evidence.sessions(),
                test != null
                        ? test.mean()
                        : plan.percentile().isEmpty() || evidence.sessions() == 0
                                ? null
                                : Double.valueOf(inTime(evidence.counted().get(Counted.SLOW), evidence)),
                evidence.seconds(),
                findings.stream()
                        .filter(finding -> verdict != Verdict.HOLDS
                                && finding.verdict() == verdict
                                && !(finding.reason() instanceof Reason.Sampled))
                        .map(Verification::sentence)
                        .distinct()
                        .collect(Collectors.joining(" ")),
                plan.method(),
                findings);
    }

    private static String sentence(Finding finding) {
        return !finding.written()
                        || finding.reason() instanceof Reason.Unfinished
                        || finding.reason() instanceof Reason.Lagged
                ? finding.reason().sentence()
                : finding.requirement().text() + (finding.verdict() == Verdict.FAILS ? " fails: " : " is undecided: ")
                        + finding.detail() + ".";
    }

    /** A claim fails only if it fails without the recorder's own lag too, so a lagging recorder leaves it undecided. */
    private static Finding sequentially(Requirement.Percentile rule, Claim claim, Evidence evidence) {
        Sprt test = Sprt.after(claim, evidence.windows());
        Verdict withoutLag = Sprt.after(claim, evidence.windowsWithoutLag()).verdict();
        return sampled(rule, test.verdict(), withoutLag, Objects.requireNonNullElse(test.mean(), 0.0), evidence);
    }

    private static Finding asObserved(Requirement.Percentile rule, @Nullable Claim forecast, Evidence evidence) {
        long slow = evidence.counted().get(Counted.SLOW);
        long proven = evidence.counted().proven(Counted.SLOW);
        // The cells of older campaigns did not count the slow ones.
        long all = evidence.counted().has(Counted.SLOW) ? evidence.sessions() : 0;
        if (forecast == null) {
            return rule.observed(
                    new Reason.Slow(
                            rule.scope().plural(),
                            slow,
                            all,
                            evidence.counted().get(Counted.ERRORS) > 0,
                            1 - rule.share()),
                    evidence.lagged() ? 0 : proven);
        }
        LongFunction<Verdict> verdict = misses -> all < Samples.LEAST
                ? Verdict.UNDECIDED
                : forecast.admits(inTime(misses, evidence)) ? Verdict.HOLDS : Verdict.FAILS;
        return sampled(rule, verdict.apply(slow), verdict.apply(proven), inTime(slow, evidence), evidence);
    }

    private static double inTime(long slow, Evidence evidence) {
        return 1 - (double) slow / (double) evidence.sessions();
    }

    private static Finding sampled(
            Requirement.Percentile rule, Verdict verdict, Verdict withoutLag, double share, Evidence evidence) {
        if (verdict.mayBeTheRecorders(withoutLag, evidence.lagged(), evidence.saturated())) {
            return new Finding(rule, Verdict.UNDECIDED, new Reason.Lagged());
        }
        return new Finding(
                rule,
                verdict,
                verdict == Verdict.UNDECIDED
                        ? new Reason.Unfinished(false)
                        : new Reason.Sampled(rule.scope().plural(), share, evidence.sessions()));
    }

    /** This outcome together with that of a later run. */
    Verification and(Verification later) {
        List<Finding> both = Finding.worstOfEach(Stream.concat(requirements.stream(), later.requirements.stream())
                .sorted(Comparator.comparingInt(finding -> finding.requirement().rank())));
        Verification worse = Finding.verdictOn(both).orElseThrow() == verdict ? this : later;
        return worse.with(both, seconds + later.seconds, worse.reason);
    }

    /** This outcome, for a load of which something was not run. */
    public Verification despite(Shortfall shortfall) {
        return with(shortfall.limit(requirements), seconds, (shortfall.text() + " " + reason).strip());
    }

    private Verification with(List<Finding> findings, double allSeconds, String why) {
        return new Verification(
                Finding.verdictOn(findings).orElseThrow(),
                clients,
                withinMs,
                scope,
                claim,
                windows,
                sessions,
                measured,
                allSeconds,
                why,
                method,
                findings);
    }

    /** What could turn this into a verdict. */
    public Remedy remedy() {
        return requirements.stream()
                .filter(finding -> verdict == Verdict.UNDECIDED)
                .map(finding -> finding.reason().remedy())
                .filter(remedy -> remedy != Remedy.NONE)
                .findFirst()
                .orElse(Remedy.NONE);
    }
}
