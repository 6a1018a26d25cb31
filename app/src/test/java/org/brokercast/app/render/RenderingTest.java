package org.brokercast.app.render;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.brokercast.app.console.ExitCode;
import org.brokercast.model.Setting;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class RenderingTest {
    private static final Report EMPTY = Report.of(new PlainAnswer("The answer.", "Quite sure.", "do this."), Map.of());

    @TempDir
    Path folder;

    private static Report ruled(String statuses) {
        return EMPTY.ruled(Stream.of(statuses.split(" "))
                .map(status -> new Ruling("broker", "rule", Ruling.Status.valueOf(status), "why", 1))
                .toList());
    }

    private Element suite() throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("junit.xml").toFile())
                .getDocumentElement();
    }

    @ParameterizedTest
    @CsvSource({
        "HOLDS SKIPPED, WHOLE, 0, 0, 0",
        "HOLDS UNDECIDED, WHOLE, 3, 0, 1",
        "UNDECIDED OBSTRUCTED, WHOLE, 4, 0, 2",
        "OBSTRUCTED FAILS, WHOLE, 1, 1, 1",
        "HOLDS, STOPPED, 4, 0, 1",
        "FAILS, INTERRUPTED, 130, 1, 1"
    })
    void theExitCodeAndTheJunitXmlAgree(
            String statuses, Report.Ending ending, int exitCode, String failures, String errors) throws Exception {
        Report report = ruled(statuses).ended(ending);

        ReportFiles.write(report, folder);

        assertThat(ExitCode.of(report)).isEqualTo(exitCode);
        assertThat(suite().getAttribute("failures")).isEqualTo(failures);
        assertThat(suite().getAttribute("errors")).isEqualTo(errors);
    }

    @ParameterizedTest
    @CsvSource({
        "MAIN, true, true, true, true",
        "BACKGROUND, false, true, true, true",
        "PAGE, false, false, true, true",
        "DETAIL, true, true, false, true",
        "APPENDIX, false, false, false, true",
        "TERMINAL, true, true, false, false",
        "BRIEF, true, false, false, false"
    })
    void aSectionIsShownWhereItsPlaceSays(
            Section.Place place, boolean terminal, boolean verbose, boolean summary, boolean page) throws IOException {
        Report report = EMPTY.with(new Section("Whereabouts", List.of(), null, place));

        ReportFiles.write(report, folder);

        assertThat(List.of(
                        report.text(false),
                        report.text(true),
                        Files.readString(folder.resolve("summary.md")),
                        Files.readString(folder.resolve("report.html"))))
                .allMatch(text -> text.contains("The answer."))
                .map(text -> text.contains("Whereabouts"))
                .containsExactly(terminal, verbose, summary, page);
    }

    @Test
    void whatXmlCannotHoldIsLeftOutAndSettingsAreNamedAsFlags() throws Exception {
        ReportFiles.write(
                EMPTY.ruled(List.of(
                        Ruling.of("a\u0000<b>", "\"c\"", Verdict.FAILS, "]]> &\u001b\nRaise " + Setting.DEADLINE, 1))),
                folder);

        Element test = (Element) suite().getElementsByTagName("testcase").item(0);
        Element failure = (Element) test.getElementsByTagName("failure").item(0);
        assertThat(List.of(
                        test.getAttribute("classname"),
                        test.getAttribute("name"),
                        failure.getAttribute("message"),
                        failure.getTextContent()))
                .containsExactly("a<b>", "\"c\"", "fails: ]]> &", "fails: ]]> &\nRaise --deadline");
    }

    @Test
    void aReportThatJudgesNothingLeavesEarlierVerdictsAlone() throws Exception {
        ReportFiles.write(ruled("FAILS"), folder);
        ReportFiles.write(EMPTY, folder);

        assertThat(suite().getAttribute("failures")).isEqualTo("1");
    }

    @Test
    void aStoredReportComesBackAsItWas() {
        Table table = new Table("a", "b").leftAligned();
        table.add("long cell", 2);
        Report report = ruled("HOLDS FAILS")
                .with(new Section("Title", List.of("Text."), table, Section.Place.DETAIL))
                .noting(List.of(new Notice("Odd.", true), new Notice("Harmless.", false)))
                .with(new Report.Charts("check.js", List.of(1), Map.of("seed", 1)))
                .ended(Report.Ending.STOPPED)
                .then("");

        StoredReport.saved(report, folder);
        Report read = StoredReport.read(folder);

        assertThat(read.text(true)).isEqualTo(report.text(true));
        assertThat(Page.of(read).html()).isEqualTo(Page.of(report).html());
        assertThat(List.of(read.rulings(), read.notices(), read.ending()))
                .containsExactly(report.rulings(), report.notices(), report.ending());
    }
}
