package org.brokercast.app.export;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Numbers;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.app.thesis.ThesisReport;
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
        description = "Writes a recording or a campaign as CSV files, for a spreadsheet or another tool.",
        footer = {
            "  brokercast export results --out csv --predictions",
            "  brokercast export rec --format clients --out logs"
        })
public final class ExportCommand extends Subcommand {
    enum Format {
        TIDY,
        CLIENTS
    }

    @Parameters(paramLabel = "RECORDING|DIR", description = "A folder that 'record' or 'run' wrote.")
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
        Optional<Estimator> given = Optional.ofNullable(model).map(file -> Estimator.read(file, common.seed));
        Map<Export.Source, Path> sources = new LinkedHashMap<>();
        List<Section> sections = new ArrayList<>();
        Map<Export.Source, Path> ranked = new LinkedHashMap<>();
        Map<String, Table> numbers = new HashMap<>();
        ResultFolder results = ResultFolder.holdsCampaign(path) ? ResultFolder.open(path) : null;
        if (results == null) {
            Recording recording = Recording.open(path);
            BrokerInfo broker = recording.setup().broker();
            sources.put(source(new Cell(broker.name(), broker.cap(), 1), recording, path, given), folder);
        } else {
            Reproduction reproduction = results.campaign().thesis() != null ? Reproduction.of(List.of(results)) : null;
            for (Cell cell : reproduction != null
                    ? reproduction.recorded()
                    : results.results().stream()
                            .filter(result -> result.findings() != null)
                            .map(CellResult::cell)
                            .toList()) {
                Path home = results.folderOf(cell);
                Path into = home.equals(path) ? folder : folder.resolve(String.valueOf(home.getFileName()));
                Path rankedCase = home.resolve(ResultFolder.RANKED);
                sources.put(
                        source(
                                cell,
                                Recording.open(results.campaign().measuresOnly() ? rankedCase : home),
                                home,
                                given),
                        into);
                if (Files.exists(rankedCase)) {
                    ranked.put(
                            source(cell, Recording.open(rankedCase), home, given), into.resolve(ResultFolder.RANKED));
                } else if (results.campaign().rank() != null) {
                    console.warn(rankedCase + " is missing, so the rows behind that cell's ranking are left out.");
                }
            }
            if (reproduction != null) {
                sections.addAll(new ThesisReport(reproduction).sections());
                numbers.put("models", reproduction.scores());
            } else {
                Results found = Results.of(List.of(results));
                sections.addAll(CampaignReport.of(found).in(Section.Place.MAIN, Section.Place.BACKGROUND));
                numbers.putAll(new Numbers(found).tables());
            }
        }
        if (sources.isEmpty()) {
            throw new InputException(path + " has no finished cell. Run its campaign again, with --out " + path + ".");
        }
        if (results == null || results.campaign().thesis() == null) {
            sources.keySet()
                    .forEach(source -> sections.addAll(new DescriptionView(Description.of(source.recording()))
                            .sections(source.cell().phrase())));
        }
        Export export = new Export(folder, console);
        boolean predicted = predictions || model != null;
        if (format == Format.TIDY) {
            export.tidy(List.copyOf(sources.keySet()), predicted);
            if (!ranked.isEmpty()) {
                export.tidy("ranked.csv", List.copyOf(ranked.keySet()), predicted);
            }
        } else {
            sources.forEach((source, into) -> export.clients(source, into, predicted));
            ranked.forEach((source, into) -> export.clients(source, into, predicted));
        }
        export.tables(sections);
        export.numbers(numbers);
        return console.deliver(
                Report.of(
                        new PlainAnswer(
                                "Exported " + Units.counted(sources.size(), "recording") + " to " + folder
                                        + ", with a row for each operation.",
                                "",
                                "open the CSV files in a spreadsheet, or list them with: ls -R "
                                        + PlainAnswer.word(folder)),
                        Map.of("out", folder.toString(), "recordings", sources.size())),
                common.json);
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
