package org.brokercast.bench.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.brokercast.bench.verify.Shortfall;
import org.brokercast.engine.tally.Bounds;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Recoveries;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;

/** Holds a load against its requirements, and against what any requirement implies. */
public final class LoadJudge {
    static final String MAYBE_OURS = ", but Brokercast's own delays may be the cause";

    private static final double SATURATED = 0.9;

    /** A thread that is saturated and on time has merely taken its work in larger batches. */
    private static final double BEHIND_MS = 2;

    /** A thread that is this late a tenth of the time does not get the CPU that it needs. */
    private static final double STARVED_MS = 50;

    private final Measured load;
    private final Tally total;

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
        return load.plan().profile().groups().stream().anyMatch(LoadPlan::unpaced);
    }

    private double lagMs(double percentile) {
        return Tally.percentileMs(total.lag, percentile);
    }

    /** No requirement gives no finding. Any other comes with those on whether the load was carried, and carried right. */
    public List<LoadResult.Finding> findings(List<LoadRequirement> requirements, Shortfall notRun) {
        List<LoadResult.Finding> findings = new ArrayList<>();
        // A search's trial has a shorter deadline than the user gave.
        boolean lateIsLost = load.plan().patient() && !limits(requirements, LoadRequirement.Counted.LATE);

        for (LoadRequirement requirement : requirements) {
            if (requirement instanceof LoadRequirement.Percentile percentile) {
                findings.add(unlessByWindow(new PercentileJudge(load, percentile).judge()));
            } else if (requirement instanceof LoadRequirement.Amount amount) {
                LoadResult.Finding finding = new AmountJudge(load, lateIsLost).judge(amount);
                findings.add(total.get(Tally.Count.LATE) > 0 ? unlessByWindow(finding) : finding);
            } else {
                findings.add(unlessByWindow(judge((LoadRequirement.Recovery) requirement)));
            }
        }
        if (findings.isEmpty()) {
            return findings;
        }
        findings.addAll(List.of(carried(requirements), unaltered(), unbroken()));

        if (bottleneck().isPresent() || load.interrupted() || load.stoppedBy() != null || load.lostWorkers()) {
            return findings.stream().map(LoadJudge::undecided).toList();
        }
        if (notRun.any()) {
            findings.replaceAll(finding -> finding.verdict() == Verdict.HOLDS ? undecided(finding) : finding);
            findings.add(new LoadResult.Finding(LoadResult.AS_ASKED, Verdict.UNDECIDED, notRun.text()));
        }
        return findings;
    }

    private static boolean limits(List<LoadRequirement> requirements, LoadRequirement.Counted what) {
        return requirements.stream()
                .anyMatch(each -> each instanceof LoadRequirement.Amount amount && amount.count() == what);
    }

    private static LoadResult.Finding undecided(LoadResult.Finding finding) {
        return new LoadResult.Finding(finding.requirement(), Verdict.UNDECIDED, finding.detail());
    }

    /** A schedule that our own window cannot keep makes messages wait, whatever the broker does. */
    private LoadResult.Finding unlessByWindow(LoadResult.Finding finding) {
        return finding.verdict() == Verdict.FAILS && load.windowTooSmall() && !unpaced()
                ? new LoadResult.Finding(
                        finding.requirement(),
                        Verdict.UNDECIDED,
                        finding.detail() + ", but our own in-flight window held the publishers back")
                : finding;
    }

    /** Refused and unanswered publishes are left to a requirement of their own, where there is one. */
    private LoadResult.Finding carried(List<LoadRequirement> requirements) {
        List<LoadResult.Finding> parts = new ArrayList<>(List.of(
                none(LoadResult.CARRIED, load.unconnected(), "client", " had no working connection"),
                unlessByWindow(none(
                        LoadResult.CARRIED, Bounds.of(total, Tally.Count.UNSENT), "message", " could not be sent"))));
        if (!limits(requirements, LoadRequirement.Counted.REFUSED)) {
            parts.add(none(LoadResult.CARRIED, Bounds.of(total, Tally.Count.REFUSED), "message", " met a refusal"));
        }
        if (!limits(requirements, LoadRequirement.Counted.UNKNOWN)) {
            parts.add(none(
                    LoadResult.CARRIED, new Bounds(0, total.get(Tally.Count.UNKNOWN)), "message", " got no answer"));
        }
        return worst(parts, "all clients connected, and sent what was planned");
    }

    private LoadResult.Finding unaltered() {
        return worst(
                List.of(
                        none(LoadResult.UNALTERED, Bounds.of(total, Tally.Count.DAMAGED), "message", " came damaged"),
                        none(
                                LoadResult.UNALTERED,
                                Bounds.of(total, Tally.Count.MISDELIVERED),
                                "message",
                                " came on another topic, or to another subscriber"),
                        none(
                                LoadResult.UNALTERED,
                                Bounds.of(total, Tally.Count.DOWNGRADED),
                                "message",
                                " came at a lower QoS than was granted")),
                "none was damaged, misdelivered or downgraded");
    }

    private LoadResult.Finding unbroken() {
        return worst(
                List.of(none(
                        LoadResult.UNBROKEN, Bounds.of(total, Tally.Count.CONNECTIONS_LOST), "connection", " broke")),
                "none broke unplanned");
    }

    private static LoadResult.Finding none(String requirement, Bounds bounds, String noun, String happened) {
        return new LoadResult.Finding(
                requirement, bounds.verdictOnNone(), Units.counted(bounds.most(), noun) + happened);
    }

    /** One finding for several parts of one requirement, which names those with the worst verdict. */
    private static LoadResult.Finding worst(List<LoadResult.Finding> parts, String otherwise) {
        Verdict verdict = Verdict.ofAll(
                        parts.stream().map(LoadResult.Finding::verdict).toList())
                .orElseThrow();
        return new LoadResult.Finding(
                parts.get(0).requirement(),
                verdict,
                verdict == Verdict.HOLDS
                        ? otherwise
                        : parts.stream()
                                .filter(part -> part.verdict() == verdict)
                                .map(LoadResult.Finding::detail)
                                .collect(Collectors.joining(", and ")));
    }

    private LoadResult.Finding judge(LoadRequirement.Recovery requirement) {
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
                .verdict(ms -> (double) ms <= requirement.limitMs());
        return new LoadResult.Finding(
                requirement.text(),
                verdict,
                Double.isInfinite(longest)
                        ? "the load ended before the broker had recovered"
                        : verdict == Verdict.UNDECIDED
                                ? Units.format("the broker took between %.1f and %.1f s to recover", proven, longest)
                                : Units.format("the longest recovery took %.1f s", longest));
    }
}
