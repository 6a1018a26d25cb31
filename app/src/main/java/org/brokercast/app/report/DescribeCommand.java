package org.brokercast.app.report;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.compare.RecordingsReport;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.forecast.RecordingOptions;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.view.DescriptionView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.model.recording.files.Recording;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "describe",
        description =
                "Prints the latencies in a recording, for each kind of operation, or the figures in the folder of any other command.",
        footer = {"  brokercast describe rec", "  brokercast describe logs --ticks-per-second 10000000"})
public final class DescribeCommand extends Subcommand {
    @Mixin
    RecordingOptions source;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        Optional<FolderKind> kind = Optional.of(source.path)
                .filter(path -> Files.isDirectory(path) && !RecordingsReport.holdsRecording(path))
                .flatMap(FolderKind::find);
        return console.deliver(kind.map(this::ofResults).orElseGet(this::ofRecording), json);
    }

    /** It writes nothing and judges nothing, which is what 'report' is for. */
    private Report ofResults(FolderKind kind) {
        console.given().refuse(true, "on a folder that Brokercast wrote", "--ticks-per-second");
        Report report = kind.report(source.path, console.destinations.scratch("describe"), console);
        List<Section> shown = new ArrayList<>(
                report.in(Section.Place.MAIN, Section.Place.BACKGROUND, Section.Place.DETAIL, Section.Place.TERMINAL));
        if (report.json() instanceof Results results) {
            results.cells()
                    .forEach(result -> Stream.ofNullable(result.findings())
                            .map(findings -> new DescriptionView(
                                    findings.rankedOrRecording().description()))
                            .forEach(view -> shown.add(
                                    view.latencies("Latency: " + result.cell().phrase()))));
        }
        return Report.of(report.answer(), report.json())
                .noting(report.notices())
                .with(Section.in(Section.Place.TERMINAL, shown))
                .then("for its tables as CSV files, run: brokercast export " + PlainAnswer.word(source.path));
    }

    private Report ofRecording() {
        Recording recording = source.open(console);
        RecordingView view = RecordingView.of(recording);
        recording.manifest().warnings().forEach(console::warn);
        if (!view.complete()) {
            console.warn("This recording was cut short, or is still running.");
        }
        return Report.of(view.answer(source.path), view)
                .with(Section.plain(view.text() + "\n" + new DescriptionView(view.description()).features()));
    }
}
