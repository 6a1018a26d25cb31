package org.brokercast.bench.load;

import org.brokercast.engine.tally.Bounds;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;

/** Holds a load's counts against a requirement such as {@code lost=0}. */
final class AmountJudge {
    private final Tally total;
    private final int clients;
    private final boolean lateIsLost;

    /** A message that missed its deadline counts as lost too, unless a requirement of its own says how many may. */
    AmountJudge(Measured load, boolean lateIsLost) {
        this.total = load.total();
        this.clients = load.plan().roster().clients();
        this.lateIsLost = lateIsLost;
    }

    LoadResult.Finding judge(LoadRequirement.Amount requirement) {
        LoadRequirement.Counted what = requirement.count();
        Tally.Count count = Tally.Count.valueOf(what.name());
        long all = what.ofDeliveries()
                ? total.due()
                : total.get(Tally.Count.SENT) + (what == LoadRequirement.Counted.ERRORS ? clients : 0);
        if (all == 0) {
            return new LoadResult.Finding(
                    requirement.text(),
                    Verdict.UNDECIDED,
                    what.ofDeliveries() ? "no delivery was due" : "nothing was sent");
        }
        long late = what == LoadRequirement.Counted.LOST && lateIsLost ? total.get(Tally.Count.LATE) : 0;
        long open = what == LoadRequirement.Counted.LOST || what == LoadRequirement.Counted.LATE
                ? total.get(Tally.Count.UNSETTLED)
                        + total.get(Tally.Count.EXCUSED)
                        + total.get(Tally.Count.MISSING_UNKNOWN)
                : 0;
        Bounds bounds = Bounds.of(total, count).perhaps(open);
        double limit = requirement.limit() * (requirement.share() ? (double) all : 1);
        Verdict verdict = (late > 0 ? bounds.plus(Bounds.of(total, Tally.Count.LATE)) : bounds)
                .verdict(number -> requirement.inclusive() ? (double) number <= limit : (double) number < limit);
        boolean own = total.own(count) > 0 || (late > 0 && total.own(Tally.Count.LATE) > 0);
        return new LoadResult.Finding(
                requirement.text(),
                verdict,
                phrase(what, total.get(count), all)
                        + (late > 0 ? ", and " + Units.grouped(late) + " came only after the deadline" : "")
                        + (open > 0
                                ? "; of " + Units.grouped(open) + " others it is not known whether they would have come"
                                : "")
                        + (own && verdict == Verdict.UNDECIDED ? LoadJudge.MAYBE_OURS : ""));
    }

    private static String phrase(LoadRequirement.Counted what, long count, long all) {
        String some = Units.grouped(count) + " of " + Units.grouped(all);
        return switch (what) {
            case LOST -> some + " deliveries were lost";
            case LATE -> some + " deliveries came only after the deadline";
            case DUPLICATED -> some + " deliveries came twice";
            case OUT_OF_ORDER -> some + " deliveries came out of order";
            case REFUSED -> some + " publishes were refused";
            case UNKNOWN -> some + " publishes got no answer";
            case ERRORS -> Units.counted(count, "error");
        };
    }
}
