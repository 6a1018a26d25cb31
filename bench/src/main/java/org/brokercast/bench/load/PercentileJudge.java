package org.brokercast.bench.load;

import java.util.Optional;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.brokercast.engine.tally.Bounds;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.requirement.Doubt;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;

/** Holds a load's latencies against a requirement such as {@code p99<50ms}. What never came counts as slower than any. */
final class PercentileJudge {
    private final Measured load;
    private final LoadPart part;
    private final Tally total;
    private final Requirement.Percentile rule;
    private final LoadLatency kind;

    PercentileJudge(Measured load, Requirement.Percentile rule, LoadPart part) {
        this.load = load;
        this.part = part;
        this.total = part.tally();
        this.rule = rule;
        this.kind = rule.kindIn(load.plan().profile());
    }

    /** A part with too few latencies still tells if it would miss the rule even with all the lacking ones in time. */
    StreamJudge.Judged judge() {
        long all = total.of(kind).getTotalCount() + untimed().most() + open();
        long slow = total.slowerThan(kind, rule.limitMs()) + untimed().most();
        Finding timed = judgeLatencies(all, slow);
        return new StreamJudge.Judged(
                timed.verdict() == Verdict.FAILS ? timed : judgeStalls().orElse(timed),
                all >= rule.samplesNeeded() || slow > rule.mayBeSlow(rule.samplesNeeded()),
                (double) slow / (double) Math.max(1, all),
                Tally.percentileMs(total.of(kind), 100 * rule.share()));
    }

    /** Those that failed, never came, or were never sent. Any failure ends the session of a client that comes and goes. */
    private Bounds untimed() {
        Bounds unsent = Bounds.of(total, Tally.Count.UNSENT);
        Bounds unsentDue = Bounds.of(total, Tally.Count.UNSENT_DUE);
        boolean standing = load.plan().standing();
        return switch (kind) {
            case DELIVERY ->
                Bounds.of(total, Tally.Count.NEVER_TIMED).plus(standing ? unsentDue : larger(unsentDue, unsent));
            case ACKNOWLEDGEMENT -> unsent.plus(Bounds.of(total, Tally.Count.REFUSED));
            case WILL -> Bounds.of(total, Tally.Count.NEVER_TIMED);
            case ROUND_TRIP -> {
                // Which request an own pause has cost its answer is not known.
                long own = Stream.of(Tally.Count.NEVER_TIMED, Tally.Count.UNSENT, Tally.Count.UNKNOWN)
                        .mapToLong(load.total()::own)
                        .sum();
                // A request of the first connects may find nobody there yet.
                own += part.early() ? total.get(Tally.Count.MISSED_WHILE_AWAY) : 0;
                yield unsent.plus(new Bounds(Math.max(0, part.unanswered() - own), part.unanswered()));
            }
            default -> {
                Bounds failed = standing
                        ? load.unconnected()
                        : larger(load.unconnected(), Bounds.of(load.total(), Tally.Count.ERRORS));
                // Whose connection has failed is not known.
                yield part.whole() ? failed : new Bounds(0, failed.most());
            }
        };
    }

    /** Of two counts that overlap. */
    private static Bounds larger(Bounds one, Bounds other) {
        return new Bounds(Math.max(one.least(), other.least()), Math.max(one.most(), other.most()));
    }

    /** Those of which it is not known how long they would have taken. */
    private long open() {
        return switch (kind) {
            case DELIVERY, WILL -> total.get(Tally.Count.UNTIMED);
            case ROUND_TRIP -> total.get(Tally.Count.ANSWERED_UNTIMED);
            case ACKNOWLEDGEMENT ->
                total.get(Tally.Count.SENT_ABOVE_QOS_0)
                        - total.get(Tally.Count.ACKNOWLEDGED)
                        - total.get(Tally.Count.REFUSED);
            default -> 0;
        };
    }

    private Finding judgeLatencies(long all, long slow) {
        Bounds untimed = untimed();
        long open = open();
        double limitMs = rule.limitMs();
        double clocksMs = kind == LoadLatency.DELIVERY ? load.clockBoundMs() : 0;
        Reason.Slow seen = new Reason.Slow(kind.plural(), slow, all, untimed.most() > 0, 1 - rule.share());
        Finding finding =
                rule.observed(seen, total.provenSlowerThan(kind, limitMs + ownMs() + clocksMs) + untimed.least());
        long spare = rule.mayBeSlow(all) - untimed.most();
        if (total.slowerThan(kind, limitMs + clocksMs) > spare) {
            return finding;
        }
        long atWorst = total.slowerThan(kind, limitMs - clocksMs);
        Finding unsure = new Finding(rule, Verdict.UNDECIDED, seen);
        return atWorst > spare
                ? unsure.doubted(Doubt.CLOCKS, clocksMs)
                : atWorst + open > spare ? unsure.doubted(Doubt.UNTIMED, (double) open) : finding;
    }

    /** How late our own timers were. A message passes the generator twice, on its way out and on its way in. */
    private double ownMs() {
        double lagMs = Tally.percentileMs(load.total().lag, 100 * rule.share());
        double connectLagMs = Tally.percentileMs(load.total().connectLag, 100 * rule.share());
        return (kind == LoadLatency.ROUND_TRIP ? 4 : 2)
                * Math.max(lagMs, (kind.ofMessages() || kind == LoadLatency.WILL) && !part.early() ? 0 : connectLagMs);
    }

    /**
     * Clients that wait for the broker send nothing while it stalls, so their latencies hide a stall. It is judged by the
     * share of the time in which an operation would have waited too long before it was even sent. Clients that keep their
     * connection have nothing but messages to send by then.
     */
    private Optional<Finding> judgeStalls() {
        double share = shareBeyond(total.stalls, rule.limitMs());
        double allowed = 1 - rule.share();
        if (share <= allowed || (load.plan().standing() && !kind.ofMessages())) {
            return Optional.empty();
        }
        Finding stalled = new Finding(rule, Verdict.FAILS, new Reason.Stalled(share, allowed));
        return Optional.of(
                shareBeyond(total.correctedStalls, rule.limitMs() + ownMs()) > allowed
                        ? stalled
                        : stalled.doubted(Doubt.OWN_DELAYS));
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
        return beyondMs / (1000 * load.seconds() * Math.max(1, part.waiting()));
    }
}
