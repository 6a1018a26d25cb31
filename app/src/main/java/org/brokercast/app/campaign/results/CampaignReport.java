package org.brokercast.app.campaign.results;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Ruling;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/** A campaign's results as a report. */
public final class CampaignReport {
    private CampaignReport() {}

    public static Report of(Results results) {
        Summary summary = new Summary(results);
        List<Map.Entry<Cell, Setup>> setups = results.cells().stream()
                .flatMap(result -> Stream.ofNullable(result.findings())
                        .map(findings -> Map.entry(result.cell(), findings.setup())))
                .toList();
        return Report.of(summary.answer(), results)
                .ruled(rulings(results))
                .with(summary.details())
                .with(Appendix.of(
                        results.cells().stream().map(result -> Map.entry(result.cell(), result.warnings())), setups))
                .with(new Report.Charts("report.js", data(results), results.campaign()));
    }

    /** Writes {@code results.json} in place of an earlier one, and returns the report for that folder. */
    public static Report saved(Results results, Path folder) {
        ReportFiles.writeJson(folder.resolve(Results.FILE), results);
        return of(results)
                .then(PlainAnswer.opening(folder) + " To export every latency, run: brokercast export "
                        + PlainAnswer.word(folder));
    }

    /** One for each requirement, and for each cell that failed or is missing. Without requirements, each cell has one. */
    private static List<Ruling> rulings(Results results) {
        List<Ruling> rulings = new ArrayList<>();
        results.requirements()
                .forEach(each -> rulings.add(Ruling.of(
                        each.broker() + " " + each.cap().phrase(),
                        each.requirement().phrase(),
                        each.test().verdict(),
                        each.detail(),
                        each.test().seconds())));
        results.cells().stream()
                .filter(result ->
                        result.findings() == null || results.requirements().isEmpty())
                .forEach(result -> rulings.add(
                        result.findings() == null
                                ? ofCell(result.cell(), Ruling.Status.OBSTRUCTED, String.valueOf(result.error()))
                                : ofCell(result.cell(), Ruling.Status.HOLDS, "")));
        results.missing().forEach(cell -> rulings.add(missing(cell)));
        results.joined().stream()
                .filter(other -> other.kind() == Joined.Kind.LOAD && other.verdict() != null)
                .forEach(load -> rulings.add(Ruling.of(
                        load.broker() + " " + load.cap().phrase(),
                        "the requirements of its load",
                        Objects.requireNonNull(load.verdict()),
                        load.answer(),
                        0)));
        if (results.campaign().rank() == null && results.shortfall().any()) {
            rulings.add(Ruling.of(
                    results.campaign().names().get(0),
                    "the load is the one that was asked for",
                    Verdict.UNDECIDED,
                    results.shortfall().text(),
                    0));
        }
        return rulings;
    }

    /** Whether a cell ran to its end. */
    public static Ruling ofCell(Cell cell, Ruling.Status status, String detail) {
        return new Ruling(cell.phrase(), "runs to its end", status, detail, 0);
    }

    public static Ruling missing(Cell cell) {
        return ofCell(cell, Ruling.Status.UNDECIDED, "undecided: it has not run.");
    }

    /** What the charts need, which is a small part of a cell. */
    private static JsonNode data(Results results) {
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
                        .forEach(test -> test.hypothesis()
                                .ofForecast()
                                .path(test.evidence())
                                .ifPresent(path -> cell.put(
                                        "tested", Map.of("text", test.view().text(), "path", path))));
                cell.put("training", findings.training());
                cell.put("confirmed", findings.confirmed());
                cells.add(cell);
            }
        }
        List<Map<String, Object>> requirements = results.requirements().stream()
                .filter(j -> j.path() != null)
                .map(j -> Map.<String, Object>of(
                        "broker",
                        j.broker(),
                        "cap",
                        j.cap(),
                        "path",
                        Objects.requireNonNull(j.path()),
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
                results.rankings(),
                "capacities",
                new Summary(results)
                        .overview()
                        .filter(any -> !results.campaign().measuresOnly())
                        .map(Overview::capacities)
                        .orElse(List.of())));
    }
}
