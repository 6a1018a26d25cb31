package org.brokercast.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.xml.XmlMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.InputException;

/** The report of a folder whose verdicts stand in {@code junit.xml} alone. */
final class StoredVerdicts {
    private StoredVerdicts() {}

    static Report read(Path folder) {
        List<Ruling> rulings = rulings(folder.resolve(ReportFiles.JUNIT));
        Table table = new Table("broker", "rule", "verdict").leftAligned();
        rulings.forEach(ruling -> table.add(ruling.subject(), ruling.demand(), ruling.status()));
        List<Ruling> failed = rulings.stream()
                .filter(ruling -> ruling.status() == Ruling.Status.FAILS)
                .toList();
        Map<Ruling.Status, Long> counts =
                rulings.stream().collect(Collectors.groupingBy(Ruling::status, TreeMap::new, Collectors.counting()));
        String answer = failed.stream()
                        .map(ruling -> ruling.subject() + " breaks '" + ruling.demand() + "'. ")
                        .collect(Collectors.joining())
                + counts.entrySet().stream()
                        .map(count -> count.getKey() + ": " + count.getValue())
                        .collect(Collectors.joining(", ", "The stored verdicts are ", "."));
        return Report.of(
                        new PlainAnswer(
                                answer,
                                "They are taken from " + ReportFiles.JUNIT
                                        + ", since the folder holds no other results.",
                                ""),
                        Map.of("verdicts", rulings))
                .ruled(rulings)
                .with(new Section("Rule by rule", List.of(), table))
                .with(failed.stream()
                        .map(ruling -> new Section(
                                ruling.subject() + ": " + ruling.demand(),
                                ruling.detail()
                                        .lines()
                                        .filter(line -> !line.isBlank())
                                        .toList(),
                                null))
                        .toList());
    }

    private static List<Ruling> rulings(Path file) {
        JsonNode cases;
        try {
            cases = new XmlMapper().readTree(file.toFile()).path("testcase");
        } catch (IOException e) {
            throw new InputException(file + " is damaged. Restore it, or run the command again.", e);
        }
        InputException.require(cases.isContainerNode(), file + " holds no verdicts. Check the path.");
        return (cases.isArray() ? cases.valueStream() : Stream.of(cases))
                .map(StoredVerdicts::ruling)
                .toList();
    }

    private static Ruling ruling(JsonNode test) {
        Ruling.Status status = test.has("failure")
                ? Ruling.Status.FAILS
                : test.has("error")
                        ? Ruling.Status.UNDECIDED
                        : test.has("skipped") ? Ruling.Status.SKIPPED : Ruling.Status.HOLDS;
        // Jackson puts an element's text under the empty name.
        return new Ruling(
                test.path("classname").asText(),
                test.path("name").asText(),
                status,
                test.findPath("").asText(),
                test.path("time").asDouble());
    }
}
