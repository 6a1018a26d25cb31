package org.brokercast.app.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code report.json}, which keeps a result that cannot be worked out again from the other files of its folder.
 * Its records are the file's format, so that {@link Report} may change.
 */
public record StoredReport(
        String format,
        int version,
        String answer,
        String certainty,
        Report.Ending ending,
        List<Ruled> rulings,
        List<String> warnings,
        List<String> doubts,
        List<Part> sections,
        JsonNode result,
        String script,
        JsonNode chartData,
        JsonNode settings) {
    public static final String FILE = "report.json";
    private static final String FORMAT = "brokercast-report";
    private static final int VERSION = 1;

    public StoredReport {
        Stream.of(answer, certainty, ending, rulings, warnings, doubts, sections, result, chartData, settings)
                .forEach(Objects::requireNonNull);
        InputException.require(
                script.isEmpty() || (script.matches("[a-z]+\\.js") && Page.class.getResource(script) != null),
                "This Brokercast has no charts by the name '" + script + "'.");
    }

    record Ruled(String subject, String demand, Ruling.Status status, String detail, double seconds) {
        Ruled {
            Stream.of(subject, demand, status, detail).forEach(Objects::requireNonNull);
        }
    }

    /** The rows of its table begin with the header, and are empty where it has none. */
    record Part(
            String title, List<String> paragraphs, Section.Place place, List<List<String>> rows, boolean leftAligned) {
        Part {
            Stream.of(title, paragraphs, place).forEach(Objects::requireNonNull);
            InputException.require(
                    rows.stream().map(List::size).distinct().count() <= 1,
                    "The rows of '" + title + "' differ in length.");
        }

        static Part of(Section section) {
            Table table = section.table();
            return new Part(
                    section.title(),
                    section.paragraphs(),
                    section.place(),
                    table == null ? List.of() : table.rows(),
                    table != null && table.isLeftAligned());
        }

        Section section() {
            if (rows.isEmpty()) {
                return new Section(title, paragraphs, null, place);
            }
            Table table = new Table(rows.get(0));
            rows.stream().skip(1).forEach(table::add);
            return new Section(title, paragraphs, leftAligned ? table.leftAligned() : table, place);
        }
    }

    /** Writes a report into a folder, if there is one, and returns it. Its next step is not kept. */
    public static Report saved(Report report, @Nullable Path folder) {
        if (folder != null) {
            ReportFiles.writeJson(
                    folder.resolve(FILE),
                    new StoredReport(
                            FORMAT,
                            VERSION,
                            report.answer().answer(),
                            report.answer().certainty(),
                            report.ending(),
                            report.rulings().stream()
                                    .map(each -> new Ruled(
                                            each.subject(),
                                            each.demand(),
                                            each.status(),
                                            each.detail(),
                                            each.seconds()))
                                    .toList(),
                            Notice.texts(report.notices()),
                            Notice.doubts(report.notices()),
                            report.sections().stream().map(Part::of).toList(),
                            Documents.toTree(report.json()),
                            report.charts().script(),
                            Documents.toTree(report.charts().data()),
                            Documents.toTree(report.charts().settings())));
        }
        return report;
    }

    public static Report read(Path folder) {
        StoredReport stored = Documents.readVersioned(folder.resolve(FILE), FORMAT, VERSION, StoredReport.class);
        return new Report(
                new PlainAnswer(stored.answer, stored.certainty, ""),
                stored.rulings.stream()
                        .map(each -> new Ruling(each.subject, each.demand, each.status, each.detail, each.seconds))
                        .toList(),
                Notice.of(stored.warnings, stored.doubts),
                stored.sections.stream().map(Part::section).toList(),
                stored.result,
                new Report.Charts(stored.script, stored.chartData, stored.settings),
                stored.ending);
    }
}
