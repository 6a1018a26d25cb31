package org.brokercast.model.requirement;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds a run's counts against a requirement such as {@code lost=0}, and against what any requirement implies. */
public final class CountJudge {
    private final Counts counts;
    private final List<Requirement> requirements;
    private final boolean fullDeadline;

    /** {@code fullDeadline} is false for a run with a shorter deadline than the user gave, such as a search's trial. */
    public CountJudge(Counts counts, List<Requirement> requirements, boolean fullDeadline) {
        this.counts = counts;
        this.requirements = requirements;
        this.fullDeadline = fullDeadline;
    }

    /** A message that missed its deadline counts as lost too, unless a requirement of its own says how many may. */
    public Finding judge(Requirement.Amount rule) {
        Counted what = rule.count();
        Counted base = what.ofDeliveries() ? Counted.DUE : Counted.SENT;
        long among = counts.get(base) + (what == Counted.ERRORS ? counts.get(Counted.CLIENTS) : 0);
        // The cells of older campaigns tell their losses, but not how many deliveries were due.
        if (among == 0 && (counts.has(base) || !counts.has(what))) {
            return new Finding(rule, Verdict.UNDECIDED, new Reason.NothingToCount(what));
        }
        boolean lateIsLost = what == Counted.LOST && fullDeadline && !limited(Counted.LATE);
        long late = lateIsLost ? counts.get(Counted.LATE) : 0;
        long open = what == Counted.LOST || what == Counted.LATE ? counts.get(Counted.OPEN) : 0;
        long seen = counts.get(what) + late;
        long proven = counts.proven(what) + (lateIsLost ? counts.proven(Counted.LATE) : 0);
        Verdict verdict = rule.allows(seen + open, among)
                ? Verdict.HOLDS
                : rule.allows(proven, among) ? Verdict.UNDECIDED : Verdict.FAILS;
        Finding finding = new Finding(rule, verdict, new Reason.Count(what, counts.get(what), among, late, open));
        return verdict == Verdict.UNDECIDED && proven < seen ? finding.doubted(Doubt.OWN_DELAYS) : finding;
    }

    /** Refused and unanswered publishes are left to a requirement of their own, where there is one. */
    public Finding carried() {
        return none(Requirement.Implied.CARRIED, Counted.UNCONNECTED, Counted.UNSENT, Counted.REFUSED, Counted.UNKNOWN);
    }

    public Finding unaltered() {
        return none(Requirement.Implied.UNALTERED, Counted.DAMAGED, Counted.MISDELIVERED, Counted.DOWNGRADED);
    }

    public Finding unbroken() {
        return none(Requirement.Implied.UNBROKEN, Counted.BROKEN);
    }

    private boolean limited(Counted what) {
        return requirements.stream()
                .anyMatch(each ->
                        each instanceof Requirement.Amount amount && amount.count() == what && amount.name() == null);
    }

    /** It names the faults that are proven, or else those that may be. A publish without an answer may have been carried. */
    private Finding none(Requirement.Implied rule, Counted... faults) {
        List<Counted> seen = Stream.of(faults)
                .filter(what -> counts.get(what) > 0 && !limited(what))
                .toList();
        List<Counted> proven = seen.stream()
                .filter(what -> what != Counted.UNKNOWN && counts.proven(what) > 0)
                .toList();
        Map<Counted, Long> named = new LinkedHashMap<>();
        (proven.isEmpty() ? seen : proven).forEach(what -> named.put(what, counts.get(what)));
        return new Finding(
                rule,
                seen.isEmpty() ? Verdict.HOLDS : proven.isEmpty() ? Verdict.UNDECIDED : Verdict.FAILS,
                new Reason.Faults(rule, named));
    }
}
