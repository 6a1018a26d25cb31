package org.brokercast.app.forecast;

import org.brokercast.app.console.Subcommand;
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
        description = "Prints the latencies in a recording, for each kind of operation.",
        footer = {"  brokercast describe rec", "  brokercast describe logs --ticks-per-second 10000000"})
public final class DescribeCommand extends Subcommand {
    @Mixin
    RecordingOptions source;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        Recording recording = source.open(console);
        RecordingView view = RecordingView.of(recording);
        recording.manifest().warnings().forEach(console::warn);
        if (!view.complete()) {
            console.warn("This recording was cut short, or is still running.");
        }
        return console.deliver(
                Report.of(view.answer(source.path), view)
                        .with(Section.plain(view.text() + "\n" + new DescriptionView(view.description()).features())),
                json);
    }
}
