package org.brokercast.app.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.view.Table;
import org.brokercast.app.view.VerificationView;
import org.brokercast.model.Documents;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Setup;
import org.brokercast.smc.stats.Sprt;

/** Writes a campaign's results for people and for programs. */
public final class Report {
    public static final String PAGE = "report.html";

    private static final String CHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    private final Results results;
    private final List<Section> sections;

    public Report(Results results) {
        this.results = results;
        this.sections = new Summary(results).sections();
    }

    public String text() {
        return sections.stream().map(Section::text).collect(Collectors.joining("\n"));
    }

    /** Writes the page, the JSON, the Markdown summary and the JUnit XML, in place of earlier ones. */
    public void write(Path folder) {
        Documents.write(folder.resolve(Results.FILE), results);
        Documents.writeText(
                folder.resolve("summary.md"),
                "# Brokercast results\n\n"
                        + sections.stream()
                                .map(Section::markdown)
                                .collect(Collectors.joining())
                                .strip() + "\n");
        Documents.writeText(folder.resolve("junit.xml"), JunitXml.of(results));
        Documents.writeText(folder.resolve(PAGE), page());
    }

    private String page() {
        Map<String, String> parts = Map.of(
                "style", Documents.resource(Report.class, "report.css"),
                "summary", sections.stream().map(Section::html).collect(Collectors.joining()),
                "warnings", warnings().html(),
                "repeat", repeating().html() + Section.element("pre", Documents.toYaml(results.campaign())),
                // No text in the data can then end its script element.
                "data", data().toString().replace("<", "\\u003c"),
                "charts", Documents.resource(Report.class, CHARTS),
                "script",
                        Documents.resource(Report.class, "charts.js") + Documents.resource(Report.class, "report.js"));
        return new StringSubstitutor(parts)
                .setDisableSubstitutionInValues(true)
                .replace(Documents.resource(Report.class, "report.html"));
    }

    /** What the charts need, which is a small part of a cell. */
    private JsonNode data() {
        List<Map<String, Object>> cells = new ArrayList<>();
        for (CellResult result : results.cells()) {
            Findings findings = result.findings();
            if (findings != null) {
                Map<String, Object> cell = new LinkedHashMap<>(Map.of(
                        "cell", result.cell(),
                        "title", result.cell().phrase(),
                        "forecasts", findings.forecast().forecasts(),
                        "training", findings.training(),
                        "ranked", findings.ranked() != null,
                        "operations",
                                Objects.requireNonNullElse(findings.ranked(), findings.recording())
                                        .operations(),
                        "plots", findings.plots()));
                Stream.ofNullable(findings.tested())
                        .forEach(test -> cell.put(
                                "tested",
                                Map.of(
                                        "text", new VerificationView(test.verification(), null, test.forecast()).text(),
                                        "path",
                                                Sprt.Path.of(
                                                        test.hypothesis().claim(),
                                                        test.evidence().windows()))));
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
                results.campaign().names()));
    }

    private Section warnings() {
        Map<String, List<String>> cells = new LinkedHashMap<>();
        results.cells()
                .forEach(result -> result.warnings()
                        .forEach(warning -> cells.computeIfAbsent(warning, w -> new ArrayList<>())
                                .add(result.cell().phrase())));
        Table table = new Table("warning", "in");
        cells.forEach((warning, where) -> table.add(warning, String.join("; ", where)));
        return cells.isEmpty()
                ? new Section("Warnings", List.of("No cell gave a warning."), null)
                : new Section("Warnings", List.of(), table);
    }

    private Section repeating() {
        Table table = new Table("broker", "version", "reached by", "capped by", "settings", "machine", "tool");
        results.cells().stream()
                .filter(result -> result.findings() != null)
                .map(result -> {
                    Setup setup = Objects.requireNonNull(result.findings()).setup();
                    BrokerInfo broker = setup.broker();
                    return List.of(
                            result.cell().broker(),
                            broker.version()
                                    + (broker.image() == null
                                            ? ""
                                            : " (" + broker.image().name() + "@"
                                                    + broker.image().digest() + ")"),
                            broker.network(),
                            broker.capMethod(),
                            broker.settings().entrySet().stream()
                                    .map(entry -> entry.getKey() + " " + entry.getValue())
                                    .collect(Collectors.joining(", ")),
                            setup.machine().phrase(),
                            setup.tool());
                })
                .distinct()
                .forEach(table::add);
        return new Section(
                "Repeating this run",
                List.of(
                        results.findings()
                                        .map(findings -> findings.setup().started())
                                        .min(Comparator.comparing(Instant::parse))
                                        .map(time -> "Begun at "
                                                + Instant.parse(time).truncatedTo(ChronoUnit.SECONDS) + ". ")
                                        .orElse("")
                                + "Save the campaign below as campaign.yaml, and run 'brokercast run campaign.yaml'. A command's arguments and environment are left out, since they may hold secrets."),
                table);
    }
}
