package org.brokercast.bench.record;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.brokercast.model.requirement.CountJudge;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Counts;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;

/** Counts what befalls one recorded case, and holds the case against requirements {@linkplain Method#OBSERVED as observed}. */
public final class CaseJudge {
    private final Case spec;
    private final List<Requirement> requirements;
    private final Map<Requirement, Score> scores = new HashMap<>();
    private long sent;
    private long failed;
    private long failedOwn;
    private long unsent;
    private long broken;
    private Map<Counted, Long> own = Map.of();

    /**
     * A case that has ended.
     *
     * @param findings none where nothing was required
     * @param shares of the sessions or operations that were in time, for each percentile in order
     */
    public record Judged(int clients, Case.Result result, Counts counts, List<Finding> findings, List<Share> shares) {
        public Verdict verdict() {
            return Finding.verdictOn(findings).orElseThrow();
        }
    }

    /** The share that was in time, of so many. */
    public record Share(Requirement.Percentile rule, double inTime, long of) {}

    CaseJudge(Case spec, List<Requirement> requirements) {
        this.spec = spec;
        this.requirements = requirements;
        Requirement.percentiles(requirements)
                .forEach(rule -> scores.put(rule, new Score(spec.roster(), rule.scope(), new Latencies())));
    }

    void add(Row row) {
        scores.values().forEach(score -> score.add(row));
        if (row.place().phase() != Phase.MEASURE) {
            return;
        }
        boolean publish = row.operation() == Operation.PUBLISH;
        sent += publish ? 1 : 0;
        var outcome = row.outcome();
        if (!outcome.success()) {
            failed++;
            failedOwn += outcome.lagMs() > outcome.durationMs() / 2 && !outcome.refused() ? 1 : 0;
            // A failure ends the session, and with it the publishes that were to come.
            unsent += publish ? 0 : 1;
        }
    }

    /** Takes what the rows do not show: connections that broke, and the part of each count that may be our own doing. */
    void account(long brokenConnections, Map<Counted, Long> ownParts) {
        this.broken = brokenConnections;
        this.own = ownParts;
    }

    Judged finish(Case.Result result) {
        List<Share> shares = Requirement.percentiles(requirements).stream()
                .map(rule -> {
                    Score score = Objects.requireNonNull(scores.get(rule));
                    return new Share(rule, score.shareWithin(rule.limitMs()), score.sessions());
                })
                .toList();
        Counts counts = counts(result);
        Function<Requirement.Percentile, Finding> observed = rule -> {
            Share share = shares.get(Requirement.percentiles(requirements).indexOf(rule));
            long slow = Math.round((1 - share.inTime) * (double) share.of);
            return rule.observed(
                    new Reason.Slow(rule.scope().plural(), slow, share.of, failed > 0, 1 - rule.share()),
                    result.lagged() ? 0 : slow);
        };
        Shortfall cut = requirements.isEmpty()
                ? Shortfall.NONE
                : Shortfall.ofVarying(spec.profile(), Units.ofMs(spec.measureMs()));
        return new Judged(
                spec.clients(),
                result,
                counts,
                cut.limit(findings(requirements, counts, result.saturated(), observed)),
                shares);
    }

    /**
     * The findings on recorded sessions, however their percentiles are decided. A percentile counts each failed operation,
     * so only where there is none does a failure speak against the load's being carried.
     *
     * @param saturated whether the recorder had no time to spare, so that it did not make the whole load
     */
    public static List<Finding> findings(
            List<Requirement> requirements,
            Counts counts,
            boolean saturated,
            Function<Requirement.Percentile, Finding> percentile) {
        if (requirements.isEmpty()) {
            return List.of();
        }
        CountJudge judge = new CountJudge(counts, requirements, true);
        List<Finding> findings = new ArrayList<>();
        for (Requirement requirement : requirements) {
            Finding finding = !Instrument.RECORDING.sees(requirement)
                    ? new Finding(requirement, Verdict.UNDECIDED, new Reason.Unseen())
                    : requirement instanceof Requirement.Percentile rule
                            ? percentile.apply(rule)
                            : judge.judge((Requirement.Amount) requirement);
            findings.add(
                    saturated && finding.verdict() == Verdict.HOLDS
                            ? new Finding(requirement, Verdict.UNDECIDED, new Reason.Lagged())
                            : finding);
        }
        // A pass is told only of what was counted, which in the cells of older campaigns is little.
        BiConsumer<Finding, Counted> implied = (finding, evidence) -> {
            if (finding.verdict() != Verdict.HOLDS || counts.has(evidence)) {
                findings.add(finding);
            }
        };
        if (Requirement.percentiles(requirements).isEmpty()) {
            implied.accept(judge.carried(), Counted.UNSENT);
        }
        implied.accept(judge.unaltered(), Counted.DAMAGED);
        implied.accept(judge.unbroken(), Counted.BROKEN);
        return findings;
    }

    /** A recorder with no time to spare may have caused what was lost, late or broken. */
    private Counts counts(Case.Result result) {
        Messages messages = result.messages();
        Messages.Faults faults = messages.faultsOrNone();
        boolean saturated = result.saturated();
        return Counts.NONE
                .plus(Counted.CLIENTS, spec.clients())
                .plus(Counted.SENT, sent)
                .plus(Counted.DUE, messages.due())
                .plus(Counted.LOST, messages.lost(), ownOf(Counted.LOST, messages.lost(), saturated))
                .plus(Counted.LATE, messages.late(), ownOf(Counted.LATE, messages.late(), result.lagged()))
                .plus(Counted.OPEN, messages.left() + faults.unknown())
                .plus(
                        Counted.DUPLICATED,
                        messages.duplicated(),
                        ownOf(Counted.DUPLICATED, messages.duplicated(), false))
                .plus(Counted.REFUSED, faults.refused())
                .plus(Counted.UNKNOWN, faults.unknown())
                .plus(Counted.DAMAGED, faults.damaged())
                .plus(Counted.MISDELIVERED, faults.misdelivered())
                .plus(Counted.DOWNGRADED, faults.downgraded())
                .plus(Counted.ERRORS, failed, saturated ? failed : failedOwn)
                .plus(Counted.UNSENT, unsent, saturated ? unsent : Math.min(unsent, failedOwn))
                .plus(Counted.BROKEN, broken, ownOf(Counted.BROKEN, broken, saturated));
    }

    private long ownOf(Counted what, long count, boolean all) {
        return all ? count : Math.min(count, own.getOrDefault(what, 0L));
    }
}
