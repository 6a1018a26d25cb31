package org.brokercast.app.campaign.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.compare.RecordingsReport;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.app.thesis.ThesisReport;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

@Timeout(120)
class ReportTest {
    private static final String SCRIPT = "</script><script>console.error('ran')</script><img src=x>";
    private static final String FORMULA = "=1+1";

    @TempDir
    Path folder;

    @Test
    void filesOfVersionOneOpenWhole() {
        Results cells = Results.of(List.of(ResultFolder.open(Cells.FIXTURE)));
        Results merged = Results.read(Cells.FIXTURE.resolve("results.json"));

        assertThat(cells.missing()).isEmpty();
        assertThat(merged.cells())
                .isEqualTo(cells.cells())
                .allMatch(result -> result.findings().figures().containsKey("publish p99"));
        assertThat(merged.verdict()).isEqualTo(Verdict.HOLDS);
    }

    @Test
    void namesStayTextInEveryFile() throws Exception {
        ObjectNode tree = (ObjectNode) Documents.toTree(Results.read(Cells.FIXTURE));
        Files.writeString(folder.resolve("in.json"), tree.toString().replace("\"mosquitto\"", "\"" + SCRIPT + "\""));
        ReportFiles.write(CampaignReport.of(Results.read(folder.resolve("in.json"))), folder);

        assertThat(folder.resolve("summary.md"))
                .content()
                .contains("&lt;script&gt;")
                .doesNotContain("<script>");
        assertThat(folder.resolve("report.html")).content().doesNotContain("<script>console", "<img src=x");
        Element test = (Element) DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("junit.xml").toFile())
                .getElementsByTagName("testcase")
                .item(0);
        assertThat(test.getAttribute("classname")).startsWith(SCRIPT);
    }

    @Test
    void twelveCellsDrawWithoutAnErrorOrARequest() throws Exception {
        ReportFiles.write(
                CampaignReport.of(Cells.results(
                        Cells.campaign(6, SCRIPT, FORMULA), cell -> Map.of(Cells.LATENCY.name(), 1.0 + cell.repeat()))),
                folder);

        assertThat(Files.size(folder.resolve(ReportFiles.PAGE))).isLessThan(5_000_000);
        assertThat(Browser.open(folder.resolve(ReportFiles.PAGE), folder))
                .contains("<canvas", "<option>=1+1 uncapped, repeat 6", "&lt;img src=x&gt;", "<figcaption>Broker CPU");
    }

    @Test
    void theTestsOfRequirementsAreDrawn() throws Exception {
        ReportFiles.write(CampaignReport.of(Results.read(Cells.FIXTURE)), folder);

        assertThat(Browser.open(folder.resolve(ReportFiles.PAGE), folder))
                .containsPattern("<figcaption>mosquitto, [^<]*: holds");
    }

    @Test
    void aThesisDatasetOfVersionOneOpensAndItsFiguresAreDrawn() throws Exception {
        Reproduction results = Reproduction.of(List.of(ResultFolder.open(Cells.FIXTURE.resolveSibling("thesis-v1"))));

        ReportFiles.write(new ThesisReport(results).report(List.of()), folder);

        assertThat(results.recorded()).hasSize(1);
        assertThat(Browser.open(folder.resolve(ReportFiles.PAGE), folder))
                .contains("<canvas", "Published latency", "<figcaption>");
    }

    @Test
    void recordingsAreDrawnBesideTheirAnswerAndTermsAreExplainedOnce() throws Exception {
        ReportFiles.write(
                RecordingsReport.of(List.of(
                                Path.of("../model/src/test/resources/recording-v1"),
                                Cells.FIXTURE.resolveSibling("validation-v1")))
                        .report(),
                folder);
        assertThat(Browser.open(folder.resolve(ReportFiles.PAGE), folder))
                .containsPattern("(?s)<h2>Answer.*<div id=\"lead\">\\s*<figure[^>]*><figcaption>")
                .containsOnlyOnce("A cap limits a program");
    }

    @Test
    void theBrowserWouldNoticeAnError() throws IOException {
        Path page = Files.writeString(folder.resolve("broken.html"), "<script>missing()</script>");
        Browser.require();

        assertThatThrownBy(() -> Browser.open(page, folder)).hasMessageContaining("missing is not defined");
    }
}
