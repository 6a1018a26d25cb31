package org.brokercast.app.render;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.brokercast.model.document.Documents;

/** Writes a report into a folder: the page, its summary as Markdown, and its rulings as JUnit XML. */
public final class ReportFiles {
    public static final String PAGE = "report.html";
    public static final String SUMMARY = "summary.md";
    public static final String JUNIT = "junit.xml";

    private ReportFiles() {}

    /** Earlier files are replaced, except that a report which judges nothing leaves earlier verdicts alone. */
    public static void write(Report report, Path folder) {
        Documents.writeText(
                folder.resolve(SUMMARY),
                "# Brokercast results\n\n"
                        + report.summary().stream()
                                .map(Section::markdown)
                                .collect(Collectors.joining())
                                .strip() + "\n");
        Documents.writeText(folder.resolve(PAGE), Page.of(report).html());
        if (!report.rulings().isEmpty() || !Files.exists(folder.resolve(JUNIT))) {
            Documents.writeText(folder.resolve(JUNIT), JunitXml.of(report));
        }
    }
}
