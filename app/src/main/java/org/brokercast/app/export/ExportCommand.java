package org.brokercast.app.export;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.Numbers;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.compare.RecordingsReport;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.report.FolderKind;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.app.view.DescriptionView;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.smc.forecast.Estimator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Writes the folder of any command as CSV files, for a spreadsheet or another tool.",
        footer = {
            "  brokercast export results --out csv --predictions",
            "  brokercast export rec --format clients --out logs"
        })
public final class ExportCommand extends Subcommand {
    enum Format {
        TIDY,
        CLIENTS
    }

    @Parameters(paramLabel = "RECORDING|DIR", description = "The folder of any command.")
    Path path;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder (default: brokercast-export-DATE-TIME).")
    @Nullable
    Path out;

    @Option(
            names = "--format",
            paramLabel = "tidy|clients",
            description =
                    "One CSV file with broker, cap and repeat (the default), or one for each client, with the thesis's columns.")
    Format format = Format.TIDY;

    @Option(names = "--model", paramLabel = "FILE", description = "Add this model's prediction to each row.")
    @Nullable
    Path model;

    @Option(names = "--predictions", description = "Add to each row the prediction of its cell's own model.")
    boolean predictions;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        console.given().refuse(model != null, "beside --model, which predicts every row", "--predictions");
        console.given().refuse(model == null && !predictions, "without --model or --predictions", "--seed");
        Path folder = console.destinations.folderOrDated(out, "export");
        try {
            return exportTo(folder);
        } catch (RuntimeException e) {
            // A CSV file that was cut short cannot be told from a whole one.
            console.destinations.discard(folder);
            throw e;
        }
    }

    private int exportTo(Path folder) {
        FolderKind kind = FolderKind.of(path);
        Report report = kind.report(path, console.destinations.scratch("export"), console);
        Optional<Estimator> given = Optional.ofNullable(model).map(file -> Estimator.read(file, common.seed));
        Map<Export.Source, Path> sources = new LinkedHashMap<>();
        Map<Export.Source, Path> ranked = new LinkedHashMap<>();
        if (ResultFolder.holdsCampaign(path)) {
            ResultFolder results = ResultFolder.open(path);
            for (Cell cell : finished(report)) {
                Path home = results.folderOf(cell);
                Path into = home.equals(path) ? folder : folder.resolve(String.valueOf(home.getFileName()));
                Path rankedCase = home.resolve(ResultFolder.RANKED);
                Path modelled = results.withModel(cell);
                sources.put(
                        source(
                                cell,
                                Recording.open(
                                        Files.exists(home.resolve(ResultFolder.MODEL)) || !Files.exists(rankedCase)
                                                ? home
                                                : rankedCase),
                                modelled,
                                given),
                        into);
                if (Files.exists(rankedCase)) {
                    ranked.put(
                            source(cell, Recording.open(rankedCase), modelled, given),
                            into.resolve(ResultFolder.RANKED));
                } else if (results.campaign().rank() != null) {
                    console.warn(rankedCase + " is missing, so the rows behind that cell's ranking are left out.");
                }
            }
            InputException.require(
                    !sources.isEmpty(),
                    path + " has no finished cell. Run its campaign again, with --out " + path + ".");
        } else if (RecordingsReport.holdsRecording(path)) {
            Recording recording = Recording.open(path);
            BrokerInfo broker = recording.setup().broker();
            sources.put(source(new Cell(broker.name(), broker.cap(), 1), recording, path, given), folder);
        }
        console.given()
                .refuse(
                        sources.isEmpty(),
                        "on a folder that holds no recording of single operations",
                        "--format",
                        "--model",
                        "--predictions");

        Export export = new Export(folder, console);
        boolean predicted = predictions || model != null;
        if (format == Format.TIDY) {
            export.tidy("operations.csv", List.copyOf(sources.keySet()), predicted);
            export.tidy("ranked.csv", List.copyOf(ranked.keySet()), predicted);
        } else {
            sources.forEach((source, into) -> export.clients(source, into, predicted));
            ranked.forEach((source, into) -> export.clients(source, into, predicted));
        }
        export.tables(tables(kind, report, sources.keySet()));
        export.numbers(numbers(report));
        PlainAnswer answer = new PlainAnswer(
                sources.isEmpty()
                        ? "Exported the tables of " + path + " to " + folder + "."
                        : "Exported " + Units.counted(sources.size(), "recording") + " to " + folder
                                + ", with a row for each operation.",
                "",
                "open the CSV files in a spreadsheet, or list them with: ls -R " + PlainAnswer.word(folder));
        return console.deliver(
                Report.of(answer, Map.of("out", folder.toString(), "recordings", sources.size())), common.json);
    }

    private static List<Cell> finished(Report campaign) {
        return campaign.json() instanceof Reproduction thesis
                ? thesis.recorded()
                : ((Results) campaign.json())
                        .cells().stream()
                                .filter(result -> result.findings() != null)
                                .map(CellResult::cell)
                                .toList();
    }

    /** The files are numbered in this order, which scripts may rely on. A thesis describes its datasets itself. */
    private static List<Section> tables(FolderKind kind, Report report, Set<Export.Source> sources) {
        List<Section> own = kind == FolderKind.RECORDING
                ? List.of()
                : report.in(Section.Place.MAIN, Section.Place.BACKGROUND, Section.Place.PAGE, Section.Place.DETAIL);
        List<Section> described = kind == FolderKind.THESIS
                ? List.of()
                : sources.stream()
                        .flatMap(source -> new DescriptionView(Description.of(source.recording()))
                                .sections(source.cell().phrase()).stream())
                        .toList();
        return Stream.of(
                        kind == FolderKind.CAMPAIGN ? own : described,
                        kind == FolderKind.CAMPAIGN ? described : own,
                        kind == FolderKind.RECORDING ? List.<Section>of() : report.in(Section.Place.APPENDIX))
                .flatMap(List::stream)
                .toList();
    }

    private static Map<String, Table> numbers(Report report) {
        Map<String, Table> numbers = new HashMap<>();
        if (report.json() instanceof Reproduction thesis) {
            numbers.put("models", thesis.scores());
        } else if (report.json() instanceof Results results) {
            numbers.putAll(new Numbers(results).tables());
        } else if (report.json() instanceof JsonNode load
                && !load.path("timeline").isEmpty()) {
            List<String> columns = load.path("timeline")
                    .get(0)
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .toList();
            Table seconds = new Table(columns);
            load.path("timeline")
                    .forEach(second -> seconds.add(columns.stream()
                            .map(second::path)
                            .map(value -> value.isNull() ? "" : value.asText())
                            .toList()));
            numbers.put("timeline", seconds);
        }
        if (!report.rulings().isEmpty()) {
            Table verdicts = new Table("subject", "demand", "verdict", "detail");
            report.rulings().forEach(each -> verdicts.add(each.subject(), each.demand(), each.status(), each.detail()));
            numbers.put("verdicts", verdicts);
        }
        return numbers;
    }

    private Export.Source source(Cell cell, Recording recording, Path home, Optional<Estimator> given) {
        Path own = home.resolve(ResultFolder.MODEL);
        if (predictions && given.isEmpty() && !Files.exists(own)) {
            throw new InputException(home + " has no model of its own. Train one, and name it with --model.");
        }
        return new Export.Source(
                cell,
                recording,
                () -> given.or(() -> predictions ? Optional.of(Estimator.read(own, common.seed)) : Optional.empty()));
    }
}
