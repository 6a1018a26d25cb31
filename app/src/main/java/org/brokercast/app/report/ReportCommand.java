package org.brokercast.app.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.cep.CepReport;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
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
            return console.deliver(
                    new CepReport(Analysis.stored(Experiment.open(first), folder, Form.networks(), console))
                            .saved(folder),
                    json,
                    folder);
        }
        if (folders.stream().anyMatch(RecordingsReport::isRecording)) {
            Report report = RecordingsReport.of(folders).report();
            Path folder = outOr(first);
            return console.deliver(report.then(PlainAnswer.opening(folder)), json, folder);
        }
        if (ResultFolder.holdsCampaign(first)
                && ResultFolder.open(first).campaign().thesis() != null) {
            Reproduction results =
                    Reproduction.of(folders.stream().map(ResultFolder::open).toList());
            Path folder = outOr(first);
            return console.deliver(
                    new ThesisReport(results).saved(results.campaign().cells(), folder), json, folder);
        }
        Results results = folders.size() == 1
                ? Results.read(first)
                : Results.of(folders.stream().map(ResultFolder::open).toList());
        Path folder = outOr(Files.isDirectory(first) ? first : first.resolveSibling(""));
        return console.deliver(CampaignReport.saved(results, folder), json, folder);
    }

    private Path outOr(Path home) {
        return out == null ? home : console.destinations.folder(out);
    }
}
