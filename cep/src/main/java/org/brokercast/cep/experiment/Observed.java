package org.brokercast.cep.experiment;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.Percentiles;

/**
 * What one operator went through in the measured part of a configuration. Times and partial matches are means.
 *
 * @param requestedRate of its producers
 * @param rates by type, from the counts of the whole part
 * @param p95Ms of the latency; an unfinished event counts with its wait so far, here and in {@code waitingMs}
 * @param lost events that a producer sent in the whole configuration, and that the node never reported
 */
public record Observed(
        String name,
        double requestedRate,
        Map<Integer, Double> rates,
        double balance,
        double processingMs,
        double runningMs,
        double waitingMs,
        double p95Ms,
        double partialMatches,
        Map<Trace.Fate, Long> fates,
        long lost,
        long evicted,
        long complexEvents) {
    public Observed {
        Objects.requireNonNull(name);
        rates = new TreeMap<>(rates);
        fates = new TreeMap<>(fates);
    }

    static Observed of(Operator operator, double requestedRate, List<Trace> traces, double seconds, long lost) {
        Map<Integer, Double> rates = traces.stream()
                .filter(trace -> trace.fate() != Trace.Fate.UNREADABLE)
                .collect(Collectors.groupingBy(
                        Trace::type, Collectors.collectingAndThen(Collectors.counting(), count -> count / seconds)));
        List<Trace> done = traces.stream()
                .filter(trace -> trace.fate() == Trace.Fate.PROCESSED)
                .toList();
        List<Trace> queued = traces.stream()
                .filter(trace -> trace.fate() == Trace.Fate.PROCESSED || trace.fate() == Trace.Fate.UNFINISHED)
                .toList();
        double[] latencies = queued.stream()
                .mapToDouble(trace -> (trace.waitingMicros() + trace.processingMicros()) / 1e3)
                .toArray();
        return new Observed(
                operator.name(),
                requestedRate,
                rates,
                Balance.score(operator.types(), rates),
                mean(done, Trace::processingMicros) / 1e3,
                mean(done, Trace::runningNanos) / 1e6,
                mean(queued, Trace::waitingMicros) / 1e3,
                latencies.length == 0 ? 0 : Percentiles.estimate(latencies, 95),
                mean(done, Trace::open),
                traces.stream().collect(Collectors.groupingBy(Trace::fate, Collectors.counting())),
                lost,
                done.stream().mapToLong(Trace::evicted).sum(),
                done.stream().mapToLong(Trace::found).sum());
    }

    private static double mean(List<Trace> traces, ToDoubleFunction<Trace> value) {
        return traces.stream().mapToDouble(value).average().orElse(0);
    }

    public double rate() {
        return Balance.total(rates);
    }

    public long count(Trace.Fate fate) {
        return fates.getOrDefault(fate, 0L);
    }

    public double latencyMs() {
        return waitingMs + processingMs;
    }
}
