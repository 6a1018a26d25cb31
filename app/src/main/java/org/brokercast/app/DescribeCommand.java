package org.brokercast.app;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.brokercast.app.view.RecordingView;
import org.brokercast.model.recording.Recording;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Prints statistics per operation, over the sessions that count.",
        footer = "  brokercast describe rec")
final class DescribeCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "RECORDING", description = "A folder that 'record' wrote.")
    Path folder;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    DescribeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Recording recording = Recording.open(folder);
        RecordingView view = RecordingView.of(recording);
        recording.manifest().warnings().forEach(console::warn);
        if (!view.complete()) {
            console.warn("This recording was cut short, or is still running.");
        }
        console.result(json, view, view.text());
        return ExitCode.DONE;
    }
}
