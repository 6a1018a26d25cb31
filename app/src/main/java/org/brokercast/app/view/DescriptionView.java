package org.brokercast.app.view;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.session.Operation;

/** The tables of a recording's statistics, as in section 3.4 of the thesis. */
public record DescriptionView(Description description) {
    public DescriptionView {
        description = description.withoutThinPercentiles();
    }

    private Map<String, Description.Statistics> lines() {
        Map<String, Description.Statistics> lines = new LinkedHashMap<>(description.operations());
        lines.put("all", description.all());
        return lines;
    }

    public Table latencies() {
        Table table = new Table(
                "operation", "count", "failed %", "mean ms", "sd", "min", "p25", "p50", "p75", "p95", "p99", "max");
        lines().forEach((name, s) -> table.add(Stream.concat(
                        Stream.of(name, Long.toString(s.count()), Units.brief(100 * s.failedShare())),
                        Stream.of(
                                        s.meanMs(),
                                        s.deviationMs(),
                                        s.minMs(),
                                        s.p25Ms(),
                                        s.p50Ms(),
                                        s.p75Ms(),
                                        s.p95Ms(),
                                        s.p99Ms(),
                                        s.maxMs())
                                .map(ms -> Table.fixed(ms, 3)))
                .toList()));
        return table;
    }

    /** The content of the thesis's tables 3.2 to 3.10. */
    public List<Section> sections(String name) {
        return List.of(latencies("Latency: " + name), new Section("Features: " + name, List.of(), features()));
    }

    /** The table of latencies under a title, with what explains it. */
    public Section latencies(String title) {
        return new Section(
                title,
                Stream.of(aboutDashes(), aboutEstimates())
                        .map(StringUtils::normalizeSpace)
                        .filter(text -> !text.isEmpty())
                        .toList(),
                latencies());
    }

    public Table features() {
        Table table = new Table(Stream.concat(
                        Stream.of("operation"),
                        description.all().features().keySet().stream()
                                .flatMap(name -> Stream.of(
                                        name.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT), "sd")))
                .toList());
        lines().forEach((name, s) -> table.add(Stream.concat(
                        Stream.of(name),
                        description.all().features().keySet().stream()
                                .map(s.features()::get)
                                .flatMap(spread -> spread == null
                                        ? Stream.of("-", "-")
                                        : Stream.of(Table.fixed(spread.mean(), 2), Table.fixed(spread.deviation(), 2))))
                .toList()));
        return table;
    }

    /** Explains the dashes in {@link #latencies}, if it has any for too few operations. */
    public String aboutDashes() {
        return lines().values().stream().anyMatch(s -> s.maxMs() != null && s.p99Ms() == null)
                ? "A dash stands for a percentile of too few operations. " + Samples.rule() + "\n"
                : "";
    }

    /** Says how many of the latencies in {@link #latencies} were not measured to their end, if any. */
    public String aboutEstimates() {
        return description.all().censored() == 0
                ? ""
                : "\nIn " + description.all().censored()
                        + " of the publishes, a subscriber left before the message had reached it. Each counts as at least\nthat slow, with a latency estimated from the publishes that took longer.\n";
    }

    /** The median and the highest known percentile of one operation or, where none of it succeeded, of all. */
    public String sentence(Operation operation) {
        Description.Statistics own = description.operations().get(operation.toString());
        boolean none = own == null || own.maxMs() == null;
        Description.Statistics shown = own == null || none ? description.all() : own;
        if (shown.maxMs() == null) {
            return "No operation succeeded.";
        }
        String subject = none ? "operations" : new Scope(null, operation).plural();
        if (shown.p50Ms() == null) {
            return "Too few " + subject + " were timed to tell how long they take: only "
                    + (shown.count() - shown.failed())
                    + (shown.failed() == 0 ? "." : ", because " + Units.grouped(shown.failed()) + " failed.");
        }
        String tail = shown.p99Ms() != null
                ? ", and 99 % at most " + Units.brief(shown.p99Ms()) + " ms (p99)"
                : shown.p95Ms() != null ? ", and 95 % at most " + Units.brief(shown.p95Ms()) + " ms (p95)" : "";
        return "Half of the " + subject + " took at most " + Units.brief(shown.p50Ms()) + " ms (p50)" + tail
                + (shown.failed() == 0 ? "." : ", apart from " + Units.grouped(shown.failed()) + " that failed.")
                + (shown.p99Ms() == null ? " They were too few for a p99." : "");
    }
}
