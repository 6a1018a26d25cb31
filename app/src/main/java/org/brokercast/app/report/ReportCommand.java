package org.brokercast.app.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.cep.CepCommand;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.app.thesis.ThesisReport;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Experiment;
import org.brokercast.cep.predict.Form;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description =
                "Writes report.html from the results in a folder, and prints their answer. Recordings are shown side by side. Exits by the requirements, as 'run' does.",
        footer = {
            "  brokercast report results",
            "  brokercast report rec-old rec-new --out both",
            "  brokercast report shard-1 shard-2 --out merged"
        })
public final class ReportCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "DIR",
            description =
                    "A folder that 'run' or 'cep run' wrote, those of a campaign's shards, or some that 'record' wrote.")
    List<Path> folders;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the files (default: the first DIR).")
    @Nullable
    Path out;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        Path first = folders.get(0);
        if (folders.size() == 1 && Experiment.isIn(first)) {
            Path folder = outOr(first);
            CepCommand.show(
                    Analysis.stored(Experiment.open(first), folder, Form.networks(), console), folder, json, console);
            return ExitCode.DONE;
        }
        if (folders.stream().anyMatch(RecordingsReport::isRecording)) {
            RecordingsReport report = RecordingsReport.of(folders);
            Path folder = outOr(first);
            report.write(folder);
            console.conclude(json, report, report.detail(), report.answer().then(opening(folder)));
            return ExitCode.DONE;
        }
        if (ResultFolder.holdsCampaign(first)
                && ResultFolder.open(first).campaign().thesis() != null) {
            Reproduction results =
                    Reproduction.of(folders.stream().map(ResultFolder::open).toList());
            show(results, outOr(first), json, console);
            return ExitCode.of(results, results.campaign().cells());
        }
        Results results = folders.size() == 1
                ? Results.read(first)
                : Results.of(folders.stream().map(ResultFolder::open).toList());
        Path home = Files.isDirectory(first) ? first : first.resolveSibling("");
        show(results, outOr(home), json, console);
        return ExitCode.of(results);
    }

    private Path outOr(Path home) {
        return out == null ? home : console.destinations.folder(out);
    }

    public static void show(Results results, Path folder, boolean json, Console console) {
        CampaignReport report = new CampaignReport(results);
        report.write(folder);
        results.warnings().stream().filter(warning -> json).forEach(console::warn);
        console.conclude(
                json,
                results,
                report.detail(console.verbose()),
                report.answer()
                        .then(opening(folder) + " To export every latency, run: brokercast export "
                                + PlainAnswer.word(folder)));
    }

    private static String opening(Path folder) {
        return "open " + folder.resolve(CampaignReport.PAGE) + " in a browser.";
    }

    public static void show(Reproduction results, Path folder, boolean json, Console console) {
        ThesisReport report = new ThesisReport(results);
        report.write(folder);
        console.conclude(
                json,
                results,
                console.verbose() ? report.text() : report.briefText(),
                report.answer()
                        .then(opening(folder) + " To export the datasets, run: brokercast export "
                                + PlainAnswer.word(folder)));
    }
}
