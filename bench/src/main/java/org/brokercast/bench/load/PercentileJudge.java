package org.brokercast.bench.load;

import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.brokercast.engine.tally.Bounds;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;

/** Holds a load's latencies against a requirement such as {@code p99<50ms}. What never came counts as slower than any. */
final class PercentileJudge {
    private final Measured load;
    private final Tally total;
    private final LoadRequirement.Percentile requirement;
    private final LoadLatency kind;
    private final double allowed;

    PercentileJudge(Measured load, LoadRequirement.Percentile requirement) {
        this.load = load;
        this.total = load.total();
        this.requirement = requirement;
        this.kind = requirement.kindIn(load.plan());
        this.allowed = (100 - requirement.percentile()) / 100;
    }

    static long samplesNeeded(LoadRequirement.Percentile requirement) {
        return requirement.percentile() == 100 ? 1 : Math.round(100 / (100 - requirement.percentile()));
    }

    LoadResult.Finding judge() {
        LoadResult.Finding timed = judgeLatencies();
        return timed.verdict() == Verdict.FAILS ? timed : judgeStalls().orElse(timed);
    }

    /** Those that never came, or were never sent. */
    private Bounds untimed() {
        return switch (kind) {
            case DELIVERY -> Bounds.of(total, Tally.Count.NEVER_TIMED).plus(Bounds.of(total, Tally.Count.UNSENT_DUE));
            case ACKNOWLEDGEMENT -> Bounds.of(total, Tally.Count.UNSENT).plus(Bounds.of(total, Tally.Count.REFUSED));
            default -> load.unconnected();
        };
    }

    /** Those of which it is not known how long they would have taken. */
    private long open() {
        return switch (kind) {
            case DELIVERY -> total.get(Tally.Count.UNTIMED);
            case ACKNOWLEDGEMENT ->
                total.get(Tally.Count.SENT_ABOVE_QOS_0)
                        - total.get(Tally.Count.ACKNOWLEDGED)
                        - total.get(Tally.Count.REFUSED);
            default -> 0;
        };
    }

    private LoadResult.Finding judgeLatencies() {
        Bounds untimed = untimed();
        long open = open();
        long all = total.of(kind).getTotalCount() + untimed.most() + open;
        long mayBeSlow = (long) (allowed * (double) all + 1e-6);
        double limitMs = requirement.limitMs();
        long slow = total.slowerThan(kind, limitMs) + untimed.most();
        String detail = Units.format(
                "%s %% of %s %s took longer%s, and %s %% are allowed to",
                Units.brief(100.0 * (double) slow / (double) Math.max(1, all)),
                Units.grouped(all),
                kind == LoadLatency.DELIVERY ? "deliveries" : kind + "s",
                untimed.most() > 0 ? " or never came" : "",
                Units.plain(100 * allowed));
        double clocksMs = kind == LoadLatency.DELIVERY ? load.clockBoundMs() : 0;
        if (total.provenSlowerThan(kind, limitMs + ownMs() + clocksMs) + untimed.least() > mayBeSlow) {
            return finding(Verdict.FAILS, detail);
        }
        if (total.slowerThan(kind, limitMs + clocksMs) + untimed.most() > mayBeSlow) {
            return finding(Verdict.UNDECIDED, detail + LoadJudge.MAYBE_OURS);
        }
        if (total.slowerThan(kind, limitMs - clocksMs) + untimed.most() > mayBeSlow) {
            return finding(
                    Verdict.UNDECIDED,
                    detail + ", but the workers' clocks may differ by " + Units.brief(clocksMs)
                            + " ms, which could change that");
        }
        if (total.slowerThan(kind, limitMs - clocksMs) + untimed.most() + open > mayBeSlow) {
            return finding(
                    Verdict.UNDECIDED,
                    detail + ", but of " + Units.grouped(open) + " it is not known how long they would have taken");
        }
        return all < samplesNeeded(requirement)
                ? finding(
                        Verdict.UNDECIDED,
                        "it takes " + samplesNeeded(requirement) + " latencies to tell, and there were " + all
                                + ". Raise --duration")
                : finding(Verdict.HOLDS, detail);
    }

    /** How late our own timers were. A message passes the generator twice, on its way out and on its way in. */
    private double ownMs() {
        double lagMs = Tally.percentileMs(total.lag, requirement.percentile());
        double connectLagMs = Tally.percentileMs(total.connectLag, requirement.percentile());
        return 2 * Math.max(lagMs, kind == LoadLatency.CONNECT ? connectLagMs : 0);
    }

    /**
     * Publishers without a schedule send nothing while the broker stalls, so their latencies hide a stall. It is judged by
     * the share of the time in which a message would have waited too long before it was even sent.
     */
    private Optional<LoadResult.Finding> judgeStalls() {
        double share = shareBeyond(total.stalls, requirement.limitMs());
        if (kind == LoadLatency.CONNECT || share <= allowed) {
            return Optional.empty();
        }
        boolean sure = shareBeyond(total.correctedStalls, requirement.limitMs() + ownMs()) > allowed;
        return Optional.of(finding(
                sure ? Verdict.FAILS : Verdict.UNDECIDED,
                "the broker held the publishers up, so that for " + Units.brief(100 * share)
                        + " % of the time a message would have taken longer, and " + Units.plain(100 * allowed)
                        + " % are allowed to" + (sure ? "" : LoadJudge.MAYBE_OURS)));
    }

    private double shareBeyond(Histogram stalls, double limitMs) {
        if (stalls.getTotalCount() == 0) {
            return 0;
        }
        double beyondMs = 0;
        for (HistogramIterationValue each : stalls.recordedValues()) {
            beyondMs += (double) each.getCountAtValueIteratedTo()
                    * Math.max(0, (double) each.getValueIteratedTo() / 1000 - limitMs);
        }
        return beyondMs / (1000 * load.seconds() * load.plan().roster().sum(group -> LoadPlan.unpaced(group) ? 1 : 0));
    }

    private LoadResult.Finding finding(Verdict verdict, String detail) {
        return new LoadResult.Finding(requirement.text(), verdict, detail);
    }
}
