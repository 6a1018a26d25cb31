package org.brokercast.bench.load;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.CountJudge;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.MessageStream;

/**
 * Holds a requirement against each stream that it is about. It must hold for all of them together, and for each one that has
 * enough messages to tell.
 */
final class StreamJudge {
    private static final List<Verdict> WORSE = List.of(Verdict.HOLDS, Verdict.UNDECIDED, Verdict.FAILS);

    private final Measured load;
    private final Function<LoadPart, Judged> judge;
    private final Scope scope;
    private final List<MessageStream> streams;
    private final Map<MessageStream, Judged> each = new LinkedHashMap<>();
    private final boolean ofTotal;

    /**
     * A finding on one part.
     *
     * @param telling whether the part had enough messages for it
     * @param badShare of its messages that went against the requirement
     * @param badMs the latency that was required to be low
     */
    record Judged(Finding finding, boolean telling, double badShare, double badMs) {}

    private StreamJudge(
            Measured load,
            Scope scope,
            List<MessageStream> streams,
            boolean ofTotal,
            Function<LoadPart, Judged> judge) {
        this.load = load;
        this.scope = scope;
        this.streams = streams;
        this.ofTotal = ofTotal;
        this.judge = judge;
        streams.forEach(stream -> each.put(stream, judge.apply(LoadPart.of(load, stream))));
    }

    static StreamJudge of(Measured load, Requirement.Percentile rule) {
        Scope scope = rule.scope();
        LoadLatency kind = rule.kindIn(load.plan().profile());
        List<MessageStream> all = load.plan().roster().streams();
        List<MessageStream> streams = kind == LoadLatency.WILL
                ? all.stream()
                        .filter(stream -> stream.will() && scope.names(stream.name()))
                        .toList()
                : kind.ofMessages() ? scope.among(all, load.plan().profile()) : List.of();
        return new StreamJudge(
                load,
                scope,
                streams,
                scope.group() == null && kind != LoadLatency.WILL && kind != LoadLatency.ROUND_TRIP,
                part -> new PercentileJudge(load, rule, part).judge());
    }

    static StreamJudge of(Measured load, Requirement.Amount rule, Function<Tally, CountJudge> counts) {
        List<MessageStream> streams = rule.count() == Counted.ERRORS
                ? List.of()
                : rule.scope().among(load.plan().roster().streams(), load.plan().profile());
        return new StreamJudge(load, rule.scope(), streams, rule.name() == null, part -> {
            Finding finding = counts.apply(part.tally()).judge(rule);
            Reason reason = finding.reason() instanceof Reason.Doubted doubted ? doubted.seen() : finding.reason();
            if (!(reason instanceof Reason.Count seen)) {
                return new Judged(finding, false, 0, 0);
            }
            long bad = seen.count() + seen.late();
            return new Judged(
                    finding,
                    seen.among() >= rule.samplesNeeded() || !rule.allows(bad, rule.samplesNeeded()),
                    (double) (bad + seen.open()) / (double) Math.max(1, seen.among()),
                    0);
        });
    }

    /** On all together, unless one stream did no better. */
    Finding finding() {
        LoadPart pooled = ofTotal
                ? LoadPart.whole(load)
                : streams.isEmpty()
                        ? LoadPart.ofGroup(load, scope)
                        : LoadPart.of(streams.get(0).name(), load, streams);
        Finding together = judge.apply(pooled).finding;
        return each.entrySet().stream()
                .filter(entry -> streams.size() > 1 && entry.getValue().telling)
                .max(Map.Entry.comparingByValue(
                        Comparator.comparingInt((Judged judged) -> WORSE.indexOf(judged.finding.verdict()))
                                .thenComparingDouble(Judged::badShare)
                                .thenComparingDouble(Judged::badMs)))
                .filter(worst -> WORSE.indexOf(worst.getValue().finding.verdict())
                        >= WORSE.indexOf(together.verdict())
                                + (worst.getValue().badShare + worst.getValue().badMs > 0 ? 0 : 1))
                .map(worst -> new Finding(
                        together.requirement(),
                        worst.getValue().finding.verdict(),
                        new Reason.Worst(
                                worst.getKey().name(), worst.getValue().finding.reason())))
                .orElse(together);
    }

    /** Nothing for a stream that it is not about, or that had too few messages and is not the only one. */
    Optional<Finding> on(MessageStream stream) {
        return Optional.ofNullable(each.get(stream))
                .filter(judged -> judged.telling || streams.size() == 1)
                .map(Judged::finding);
    }

    /** The same for the group at a place: the worst finding on its streams, or that on the group itself if it is named. */
    Optional<Finding> on(int place) {
        if (streams.isEmpty()) {
            return scope.group() != null
                            && scope.names(
                                    load.plan().profile().groups().get(place).name())
                    ? Optional.of(finding())
                    : Optional.empty();
        }
        return Finding.worstOfEach(streams.stream()
                        .filter(stream -> stream.place() == place)
                        .flatMap(stream -> on(stream).stream()))
                .stream()
                .findFirst();
    }
}
