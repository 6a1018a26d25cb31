package org.brokercast.app;

import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Description;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Recording;
import org.jspecify.annotations.Nullable;

/** What is printed about a recording. */
record RecordingView(
        BrokerInfo broker,
        boolean complete,
        @Nullable Integer knee,
        List<Case> cases,
        Map<String, Description.Statistics> operations) {

    static RecordingView of(Recording recording) {
        Manifest manifest = recording.manifest();
        return new RecordingView(
                recording.setup().broker(),
                manifest.complete(),
                manifest.knee(),
                manifest.cases(),
                Description.of(recording).operations());
    }

    String text() {
        Table table = new Table("operation", "count", "failed", "mean ms", "sd", "min", "p50", "p95", "p99", "max");
        operations.forEach((name, s) -> table.add(Stream.concat(
                        Stream.of(name, Long.toString(s.count()), Long.toString(s.failed())),
                        Stream.of(s.meanMs(), s.deviationMs(), s.minMs(), s.p50Ms(), s.p95Ms(), s.p99Ms(), s.maxMs())
                                .map(ms -> Table.fixed(ms, 2)))
                .toList()));
        return headline() + "\n\n" + table;
    }

    /** The broker, the cases, and the broker's use of the machine. */
    String headline() {
        IntSummaryStatistics clients = cases.stream().mapToInt(Case::clients).summaryStatistics();
        StringBuilder text =
                new StringBuilder(broker.phrase() + ": " + cases.size() + (cases.size() == 1 ? " case" : " cases"));
        if (!cases.isEmpty()) {
            text.append(" with ")
                    .append(clients.getMin() == clients.getMax() ? "" : clients.getMin() + " to ")
                    .append(clients.getMax())
                    .append(" clients");
        }
        text.append(knee == null ? "." : ", and a knee near " + knee + ".");
        List<Case.Result> results =
                cases.stream().map(Case::result).filter(Objects::nonNull).toList();
        cases.stream()
                .filter(c -> c.result() != null && c.result().cpuPercent() != null)
                .max(Comparator.comparingDouble(c -> c.clients() * c.profile().pace()))
                .map(Case::result)
                .ifPresent(busiest -> text.append("\nUnder the heaviest load the broker used ")
                        .append(Table.fixed(busiest.cpuPercent(), 2))
                        .append(" % of a core."));
        results.stream()
                .map(Case.Result::memoryBytes)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .ifPresent(bytes -> text.append(" Its memory peaked at ")
                        .append(Units.brief(bytes / 1e6))
                        .append(" MB."));
        return text.toString();
    }
}
