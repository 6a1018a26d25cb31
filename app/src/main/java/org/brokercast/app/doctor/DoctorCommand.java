package org.brokercast.app.doctor;

import java.time.Duration;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Says what works on this machine, and how to get the rest.",
        footer = "  brokercast doctor")
public final class DoctorCommand extends Subcommand {
    /** This leaves room within ten seconds for the last look at the machine's speed. */
    private static final Duration TIME = Duration.ofMillis(8500);

    @Option(names = "--json", description = "Print one JSON document, for a bug report or for 'size --machine'.")
    boolean json;

    @Override
    public Integer call() {
        Diagnosis diagnosis = Checks.run(console.budget(TIME));
        return console.deliver(Report.of(diagnosis.answer(), diagnosis).with(Section.plain(diagnosis.text())), json);
    }
}
