package org.brokercast.cep.experiment;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.pattern.ArrivalRates;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.model.Units;
import org.brokercast.model.document.CsvFile;

/** Writes a row for each event, in the order of sending, with every operator's rates and balance score at that time. */
final class EventLog {
    private EventLog() {}

    static void write(Path file, Topology scenario, Map<String, List<Trace>> traces, long startMicros) {
        Map<String, List<Integer>> patterns = new HashMap<>();
        Map<String, ArrivalRates> rates = new HashMap<>();
        Map<String, List<String>> states = new LinkedHashMap<>();
        List<String> header = new ArrayList<>(List.of(
                "SentMs",
                "Operator",
                "Type",
                "Fate",
                "WaitingMs",
                "ProcessingMs",
                "RunningMs",
                "PartialMatches",
                "ComplexEvents",
                "Evicted"));
        for (Operator operator : scenario.operators()) {
            String name = operator.name();
            patterns.put(name, operator.types());
            states.put(name, state(operator.types(), Map.of()));
            header.addAll(List.of(name + ".Rate", name + ".Balance"));
            new TreeSet<>(operator.types()).forEach(type -> header.add(name + ".Rate" + type));
        }
        List<Map.Entry<String, Trace>> events = new ArrayList<>();
        traces.forEach((name, all) -> all.forEach(trace -> events.add(Map.entry(name, trace))));
        events.sort(Comparator.comparingLong(event -> event.getValue().sentMicros()));
        try (CsvFile csv = new CsvFile(file, ',')) {
            csv.add(header);
            for (Map.Entry<String, Trace> event : events) {
                String name = event.getKey();
                Trace trace = event.getValue();
                ArrivalRates own = rates.computeIfAbsent(name, first -> new ArrivalRates());
                if (trace.fate() != Trace.Fate.UNREADABLE) {
                    own.add(trace.type(), trace.sentMicros());
                }
                states.put(name, state(Objects.requireNonNull(patterns.get(name)), own.perType()));
                List<String> row = cells(name, trace, startMicros);
                states.values().forEach(row::addAll);
                csv.add(row);
            }
        }
    }

    private static List<String> cells(String operator, Trace trace, long startMicros) {
        boolean processed = trace.fate() == Trace.Fate.PROCESSED;
        List<String> cells = new ArrayList<>(List.of(
                Units.plain((trace.sentMicros() - startMicros) / 1e3),
                operator,
                Integer.toString(trace.type()),
                trace.fate().toString(),
                processed || trace.fate() == Trace.Fate.UNFINISHED ? Units.plain(trace.waitingMicros() / 1e3) : ""));
        double processingMs = trace.processingMicros() / 1e3;
        DoubleStream.of(processingMs, trace.runningNanos() / 1e6, trace.open(), trace.found(), trace.evicted())
                .forEach(value -> cells.add(processed ? Units.plain(value) : ""));
        return cells;
    }

    private static List<String> state(List<Integer> pattern, Map<Integer, Double> rates) {
        return Stream.concat(
                        Stream.of(Balance.total(rates), Balance.score(pattern, rates)),
                        new TreeSet<>(pattern).stream().map(type -> rates.getOrDefault(type, 0.0)))
                .map(value -> Units.plain(Math.round(value * 100) / 100.0))
                .toList();
    }
}
