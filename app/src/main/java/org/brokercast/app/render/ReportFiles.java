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
        writeText(
                folder.resolve(SUMMARY),
                "# Brokercast results\n\n"
                        + report.summary().stream()
                                .map(Section::markdown)
                                .collect(Collectors.joining())
                                .strip() + "\n");
        writeText(folder.resolve(PAGE), Page.of(report).html());
        if (!report.rulings().isEmpty() || !Files.exists(folder.resolve(JUNIT))) {
            writeText(folder.resolve(JUNIT), JunitXml.of(report));
        }
    }

    /** Writes a command's result for programs, in the words that {@code --json} would print. */
    public static void writeJson(Path file, Object result) {
        writeText(file, Documents.toJson(result) + "\n");
    }

    private static void writeText(Path file, String text) {
        Documents.writeText(file, Flags.in(text));
    }
}
