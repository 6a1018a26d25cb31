package org.brokercast.app.campaign.results;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.render.Page;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Section;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Setup;
import org.brokercast.smc.stats.Sprt;
import org.jspecify.annotations.Nullable;

/** Writes a campaign's results for people and for programs. */
public final class CampaignReport {
    public static final String PAGE = "report.html";

    private final Results results;
    private final PlainAnswer answer;
    private final List<Section> sections;

    public CampaignReport(Results results) {
        this.results = results;
        Summary summary = new Summary(results);
        this.answer = summary.answer();
        this.sections = Section.led(answer, summary.details());
    }

    public List<Section> sections() {
        return sections;
    }

    public PlainAnswer answer() {
        return answer;
    }

    /** What a terminal shows before the answer: all, or without the messages and the explanations. */
    public String detail(boolean whole) {
        return sections.stream()
                .skip(1)
                .filter(section -> whole || !Summary.BACKGROUND.contains(section.title()))
                .map(Section::text)
                .collect(Collectors.joining("\n"));
    }

    /** Writes the page, the JSON, the Markdown summary and the JUnit XML, in place of earlier ones. */
    public void write(Path folder) {
        Documents.write(folder.resolve(Results.FILE), results);
        Documents.writeText(folder.resolve("junit.xml"), JunitXml.of(results));
        List<Map.Entry<Cell, Setup>> setups = results.cells().stream()
                .flatMap(result -> Stream.ofNullable(result.findings())
                        .map(findings -> Map.entry(result.cell(), findings.setup())))
                .toList();
        List<Section> appendix = Appendix.of(
                results.cells().stream().map(result -> Map.entry(result.cell(), result.warnings())), setups);
        new Page(sections, data(), "report.js", appendix, results.campaign()).write(folder);
    }

    /** What the charts need, which is a small part of a cell. */
    private JsonNode data() {
        List<Map<String, @Nullable Object>> cells = new ArrayList<>();
        for (CellResult result : results.cells()) {
            Findings findings = result.findings();
            if (findings != null) {
                Map<String, @Nullable Object> cell = new LinkedHashMap<>(Map.of(
                        "cell", result.cell(),
                        "title", result.cell().phrase(),
                        "forecasts",
                                findings.forecast() == null
                                        ? List.of()
                                        : findings.forecast().forecasts(),
                        "ranked", findings.ranked() != null,
                        "operations", findings.rankedOrRecording().description().operations(),
                        "plots", findings.plots()));
                Stream.ofNullable(findings.tested())
                        .forEach(test -> cell.put(
                                "tested",
                                Map.of(
                                        "text", test.view().text(),
                                        "path",
                                                Sprt.Path.of(
                                                        test.hypothesis().claim(),
                                                        test.evidence().windows()))));
                cell.put("training", findings.training());
                cell.put("confirmed", findings.confirmed());
                cells.add(cell);
            }
        }
        List<Map<String, Object>> requirements = results.requirements().stream()
                .map(j -> Map.<String, Object>of(
                        "broker",
                        j.broker(),
                        "cap",
                        j.cap(),
                        "path",
                        j.path(),
                        "text",
                        j.requirement().phrase() + ": " + j.test().verdict() + ". " + j.detail()))
                .toList();
        return Documents.toTree(Map.of(
                "cells",
                cells,
                "requirements",
                requirements,
                "brokers",
                results.campaign().names(),
                "rankings",
                results.rankings()));
    }
}
