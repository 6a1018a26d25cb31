package org.brokercast.bench.verify;

import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Sprt;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a sequential test on a live broker.
 *
 * @param windows how many samples it took
 * @param measured their mean. A sequential test stops when it can, so this is a rough estimate
 * @param reason why there is no verdict, or which loss failed it; else empty
 */
public record Verification(
        Verdict verdict,
        int clients,
        double withinMs,
        Scope scope,
        Claim claim,
        long windows,
        long sessions,
        @Nullable Double measured,
        double seconds,
        String reason) {
    /** A claim fails only if it fails without the recorder's own lag too, so a lagging recorder leaves it undecided. */
    public static Verification of(Hypothesis hypothesis, Evidence evidence) {
        Sprt asMeasured = Sprt.after(hypothesis.claim(), evidence.windows());
        Verdict withoutLag =
                Sprt.after(hypothesis.claim(), evidence.windowsWithoutLag()).verdict();
        Verdict verdict = asMeasured.verdict();
        String reason = verdict == Verdict.UNDECIDED
                ? "The time ran out before the evidence was clear. Raise the budget, or widen the margin."
                : "";
        Evidence.Mishaps mishaps = evidence.mishapsOrNone();
        if (mishaps.altered() > 0) {
            verdict = Verdict.FAILS;
            reason = "Messages came damaged, to the wrong subscriber or at a lower QoS: " + mishaps.altered() + ".";
        } else if (hypothesis.noneLost() && evidence.lost() > 0 && !evidence.saturated()) {
            verdict = Verdict.FAILS;
            reason = "Messages were lost: " + evidence.lost() + ".";
        } else if (verdict.mayBeTheRecorders(withoutLag, evidence.lagged(), evidence.saturated())) {
            verdict = Verdict.UNDECIDED;
            reason =
                    "The recorder lagged, so the outcome may be its own doing. Use fewer clients, longer think times or a quieter machine.";
        } else if (hypothesis.noneLost() && mishaps.open() > 0 && verdict == Verdict.HOLDS) {
            verdict = Verdict.UNDECIDED;
            reason = "For " + Units.counted(mishaps.open(), "message")
                    + " it is not known whether the broker lost it, as when its subscriber left while it was on its way. Test for loss with listeners that stay.";
        }
        return new Verification(
                verdict,
                hypothesis.clients(),
                hypothesis.withinMs(),
                hypothesis.scope(),
                hypothesis.claim(),
                asMeasured.samples(),
                evidence.sessions(),
                asMeasured.mean(),
                evidence.seconds(),
                reason);
    }

    /** This outcome, for a load of which something was not run. */
    public Verification despite(Shortfall shortfall) {
        return new Verification(
                shortfall.limit(verdict),
                clients,
                withinMs,
                scope,
                claim,
                windows,
                sessions,
                measured,
                seconds,
                (shortfall.text() + " " + reason).strip());
    }
}
