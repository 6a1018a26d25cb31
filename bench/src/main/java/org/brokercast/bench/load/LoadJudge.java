package org.brokercast.bench.load;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.engine.tally.Bounds;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Recoveries;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.CountJudge;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Counts;
import org.brokercast.model.requirement.Doubt;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Timed;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;

/** Holds a load against its requirements, and against what any requirement implies. */
public final class LoadJudge {

    /** The counts that a tally keeps under the same names. */
    private static final Set<Counted> TALLIED = EnumSet.of(
            Counted.SENT,
            Counted.LOST,
            Counted.LATE,
            Counted.DUPLICATED,
            Counted.OUT_OF_ORDER,
            Counted.REFUSED,
            Counted.UNKNOWN,
            Counted.ERRORS,
            Counted.DAMAGED,
            Counted.MISDELIVERED,
            Counted.DOWNGRADED);

    private static final double SATURATED = 0.9;

    /** A thread that is saturated and on time has merely taken its work in larger batches. */
    private static final double BEHIND_MS = 2;

    /** A thread that is this late a tenth of the time does not get the CPU that it needs. */
    private static final double STARVED_MS = 50;

    private final Measured load;
    private final Tally total;
    private final Map<Requirement, StreamJudge> byStream = new HashMap<>();

    public LoadJudge(Measured load) {
        this.load = load;
        this.total = load.total();
    }

    /** Why the generator, and not the broker, set the pace; if it did. */
    Optional<String> bottleneck() {
        // One starved worker would vanish among the figures of all, so each has judged itself.
        if (load.workers() != null) {
            return load.workers().bottlenecks().stream().findFirst();
        }
        if (load.busy() >= SATURATED
                && (unpaced()
                        || !load.plan().standing()
                        || lagMs(50) > BEHIND_MS
                        || total.get(Tally.Count.UNSENT) > 0)) {
            return Optional.of(Units.format("its busiest thread used %.0f %% of a core", 100 * load.busy()));
        }
        return lagMs(90) > STARVED_MS
                ? Optional.of("a tenth of the time, it was " + Units.brief(lagMs(90)) + " ms or more behind")
                : Optional.empty();
    }

    private boolean unpaced() {
        return load.plan().profile().groups().stream().anyMatch(Group::unpaced);
    }

    private double lagMs(double percentile) {
        return Tally.percentileMs(total.lag, percentile);
    }

    /** No requirement gives no finding. Any other comes with those on whether the load was carried, and carried right. */
    public List<Finding> findings(List<Requirement> requirements, Shortfall notRun) {
        if (requirements.isEmpty()) {
            return List.of();
        }
        CountJudge counts = countJudge(total, requirements);
        Finding carried = counts.carried();
        boolean heldBack =
                carried.verdict() == Verdict.UNDECIDED && heldBackByWindow() && total.get(Tally.Count.UNSENT) > 0;
        List<Finding> findings = Stream.concat(
                        requirements.stream().map(requirement -> doubted(judge(requirement, requirements))),
                        Stream.of(
                                heldBack ? carried.doubted(Doubt.OWN_WINDOW) : carried,
                                counts.unaltered(),
                                counts.unbroken()))
                .toList();
        return limited(findings, notRun);
    }

    private List<Finding> limited(List<Finding> findings, Shortfall notRun) {
        return bottleneck().isPresent() || load.interrupted() || load.stoppedBy() != null || load.lostWorkers()
                ? findings.stream().map(Finding::undecided).toList()
                : notRun.limit(findings);
    }

    /** What the {@link #findings} come to for one stream or group, which {@code pick} finds among the others. */
    List<Finding> findingsOn(
            Function<StreamJudge, Optional<Finding>> pick, List<Requirement> requirements, Shortfall notRun) {
        List<Finding> findings = requirements.stream()
                .flatMap(requirement -> Stream.ofNullable(byStream.get(requirement)))
                .flatMap(judge -> pick.apply(judge).stream())
                .map(this::doubted)
                .toList();
        return limited(findings, notRun).stream().filter(Finding::written).toList();
    }

    private Finding judge(Requirement requirement, List<Requirement> all) {
        if (requirement instanceof Requirement.Percentile rule && Instrument.LOAD.sees(rule)) {
            return byStream.computeIfAbsent(rule, first -> StreamJudge.of(load, rule))
                    .finding();
        } else if (requirement instanceof Requirement.Amount rule) {
            return byStream.computeIfAbsent(rule, first -> StreamJudge.of(load, rule, tally -> countJudge(tally, all)))
                    .finding();
        } else if (requirement instanceof Requirement.Recovery rule) {
            return recovery(rule);
        }
        return new Finding(requirement, Verdict.UNDECIDED, new Reason.Unseen());
    }

    /** A slow sender can make any requirement fail, but one on a count only through late messages. */
    private Finding doubted(Finding finding) {
        boolean byCount = finding.requirement() instanceof Requirement.Amount && total.get(Tally.Count.LATE) == 0;
        return unlessUnchecked(byCount ? finding : unlessByWindow(finding));
    }

    private CountJudge countJudge(Tally tally, List<Requirement> requirements) {
        return new CountJudge(counts(tally), requirements, load.plan().patient());
    }

    private Counts counts(Tally tally) {
        Bounds unconnected = load.unconnected();
        long unsent = tally.get(Tally.Count.UNSENT);
        Counts counts = Counts.NONE
                .plus(Counted.DUE, tally.due())
                .plus(Counted.CLIENTS, load.plan().roster().clients())
                .plus(Counted.UNCONNECTED, unconnected.most(), unconnected.most() - unconnected.least())
                .plus(Counted.UNSENT, unsent, heldBackByWindow() ? unsent : tally.own(Tally.Count.UNSENT))
                .plus(Counted.BROKEN, tally.get(Tally.Count.CONNECTIONS_LOST), tally.own(Tally.Count.CONNECTIONS_LOST))
                .plus(
                        Counted.OPEN,
                        tally.get(Tally.Count.UNSETTLED)
                                + tally.get(Tally.Count.EXCUSED)
                                + tally.get(Tally.Count.MAYBE_LATE)
                                + tally.get(Tally.Count.MISSING_UNKNOWN));
        for (Counted what : TALLIED) {
            Tally.Count count = Tally.Count.valueOf(what.name());
            counts = counts.plus(what, tally.get(count), tally.own(count));
        }
        return counts;
    }

    /** A schedule that our own window cannot keep makes messages wait, whatever the broker does. */
    private boolean heldBackByWindow() {
        return load.windowTooSmall() && !unpaced();
    }

    private Finding unlessByWindow(Finding finding) {
        return finding.verdict() == Verdict.FAILS && heldBackByWindow() ? finding.doubted(Doubt.OWN_WINDOW) : finding;
    }

    /** A worker's ledger knows only its own publishers, so it never misses a message of another's that was retained, or due to a passing subscriber. */
    private Finding unlessUnchecked(Finding finding) {
        if (finding.verdict() != Verdict.HOLDS
                || load.workers() == null
                || load.workers().clockBoundMs() == null) {
            return finding;
        }
        Profile profile = load.plan().profile();
        if (finding.requirement() instanceof Requirement.Percentile rule && rule.timed() == Timed.WILL) {
            return finding.doubted(Doubt.WILLS_ELSEWHERE);
        }
        boolean loss = finding.requirement() instanceof Requirement.Amount amount && amount.count() == Counted.LOST;
        boolean delay = finding.requirement() instanceof Requirement.Recovery
                || (finding.requirement() instanceof Requirement.Percentile rule
                        && rule.kindIn(profile) == LoadLatency.DELIVERY);
        if ((loss || delay) && profile.changesSubscriptions()) {
            return finding.doubted(Doubt.SUBSCRIBED_ELSEWHERE);
        }
        List<MessageStream> all = load.plan().roster().streams();
        List<MessageStream> named = finding.requirement() instanceof Requirement.Amount amount
                ? amount.scope().among(all, profile)
                : all;
        return loss
                        && (named.isEmpty() ? all : named)
                                .stream().anyMatch(stream -> stream.message().retained())
                ? finding.doubted(Doubt.RETAINED_ELSEWHERE)
                : finding;
    }

    private Finding recovery(Requirement.Recovery rule) {
        List<Recoveries.Timed> events = load.timeline().recoveries.all();
        double proven = events.stream()
                .mapToDouble(Recoveries.Timed::provenSeconds)
                .max()
                .orElse(0);
        double longest = events.stream()
                .mapToDouble(event ->
                        Objects.requireNonNullElse(event.reported().recoveredSeconds(), Double.POSITIVE_INFINITY))
                .max()
                .orElse(Double.POSITIVE_INFINITY);
        Verdict verdict = new Bounds(Math.round(1000 * proven), Math.round(1000 * longest))
                .verdict(ms -> (double) ms <= rule.limitMs());
        return new Finding(
                rule, verdict, new Reason.Recovered(verdict == Verdict.UNDECIDED ? proven : longest, longest));
    }
}
