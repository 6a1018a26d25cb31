package org.brokercast.app.thesis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.results.Appendix;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.recording.Setup;

/** A thesis campaign's results as a report. */
public record ThesisReport(Reproduction results) {

    /** The scores of the five kinds of model, after any warning. */
    private Section brief() {
        Table table = new Table("dataset", "operations", "model", "score (R²)");
        results.datasets()
                .forEach(study -> ModelVariant.KINDS.forEach(kind -> table.add(
                        results.name(study),
                        study.description().all().count(),
                        kind + (kind.neural() ? " (a neural network)" : " (a straight-line fit)"),
                        Table.fixed(
                                study.fit(ModelVariant.of(kind))
                                        .map(fit -> fit.accuracy().r2())
                                        .orElse(null),
                                2))));
        return new Section(
                "The thesis's five models, on our data", problems(), table.leftAligned(), Section.Place.BRIEF);
    }

    /** Writes {@code results.json} in place of an earlier one, and returns the report for that folder. */
    public Report saved(List<Cell> wanted, Path folder) {
        ReportFiles.writeJson(folder.resolve(Results.FILE), results);
        return report(wanted)
                .then(PlainAnswer.opening(folder) + " To export the datasets, run: brokercast export "
                        + PlainAnswer.word(folder));
    }

    /** Only the cells that were wanted count as missing. */
    public Report report(List<Cell> wanted) {
        List<Ruling> rulings = Stream.of(
                        results.datasets().stream()
                                .map(Study::cell)
                                .filter(cell -> !results.missing().contains(cell))
                                .map(cell -> CampaignReport.ofCell(cell, Ruling.Status.HOLDS, "")),
                        results.failed().stream()
                                .map(result -> CampaignReport.ofCell(
                                        result.cell(), Ruling.Status.OBSTRUCTED, String.valueOf(result.error()))),
                        results.missing().stream().filter(wanted::contains).map(CampaignReport::missing))
                .flatMap(each -> each)
                .toList();
        List<Map<String, Object>> data = results.datasets().stream()
                .map(study -> Map.<String, Object>of(
                        "title",
                        results.name(study),
                        "operations",
                        study.description().operations(),
                        "published",
                        results.published(study).map(PublishedResults::models).orElse(Map.of()),
                        "kinds",
                        ModelVariant.KINDS.stream()
                                .map(kind -> ModelVariant.of(kind).model())
                                .toList(),
                        "figures",
                        study.figures(),
                        "fits",
                        ModelVariant.all(study.cell().cap()).stream()
                                .flatMap(each -> study.fit(each).stream())
                                .map(fit -> Map.of(
                                        "model",
                                        fit.experiment().model(),
                                        "asThesis",
                                        fit.experiment().asThesis(),
                                        "r2",
                                        fit.accuracy().r2(),
                                        "predictions",
                                        fit.predictions()))
                                .toList()))
                .toList();
        List<Map.Entry<Cell, Setup>> setups = results.datasets().stream()
                .map(study -> Map.entry(study.cell(), study.setup()))
                .toList();
        List<Section> appendix = Appendix.of(
                results.datasets().stream().map(study -> Map.entry(study.cell(), study.warnings())), setups);
        return Report.of(new ThesisAnswer(results).answer(), results)
                .ruled(rulings)
                .with(brief())
                .with(Section.in(Section.Place.BACKGROUND, sections()))
                .with(appendix)
                .with(new Report.Charts("thesis.js", data, results.campaign()));
    }

    public List<Section> sections() {
        List<Section> sections = new ArrayList<>(List.of(overview()));
        sections.addAll(new ThesisTables(results).sections());
        return sections;
    }

    private Section overview() {
        List<String> lines = new ArrayList<>(
                List.of(
                        "Published figures are from Andreas Wurm, 'Predicting the Latency of MQTT Brokers Using Deep Learning', TU Graz, 2018, and in the tables stand only beside the same broker, cap and model. "
                                + "The machine, the brokers' versions and the kind of cap differ: the thesis used VirtualBox's execution cap, and these datasets the cap that each names."));
        for (Study study : results.datasets()) {
            study.fits().stream()
                    .filter(fit -> fit.experiment().asThesis()
                            && fit.experiment().kind().neural())
                    .max(Comparator.comparingDouble(fit -> fit.accuracy().r2()))
                    .ifPresent(best -> study.fit(ModelVariant.of(ModelKind.LINEAR_RAW))
                            .ifPresent(raw -> lines.add(Units.format(
                                    "On %s, with %,d operations, the best neural network scores %.2f and a plain straight-line fit %.2f, both scored the thesis's way. The tables call them '%s' and 'linear-raw'.",
                                    results.name(study),
                                    study.description().all().count(),
                                    best.accuracy().r2(),
                                    raw.accuracy().r2(),
                                    best.experiment().model()))));
        }
        lines.addAll(problems());
        return new Section("The thesis, made again", lines, null);
    }

    private List<String> problems() {
        List<String> lines = new ArrayList<>();
        results.failed()
                .forEach(result -> lines.add("Warning: " + result.cell().phrase() + " failed: " + result.error()));
        results.campaign().names().stream()
                .filter(broker -> Reproduction.isMixed(results.datasets(), broker))
                .forEach(broker -> lines.add("Warning: The program, image or configuration of " + broker
                        + " differs between its datasets."));
        if (!results.missing().isEmpty()) {
            lines.add("Incomplete: "
                    + results.missing().stream().map(Cell::phrase).collect(Collectors.joining("; "))
                    + ". Run the campaign again with the same --out.");
        }
        return lines;
    }
}
