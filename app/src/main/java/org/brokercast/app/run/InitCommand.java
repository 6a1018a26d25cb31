package org.brokercast.app.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.CaptureOptions;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.capture.LearnedFleet;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description =
                "Writes a commented profile or campaign to start from, with the JSON Schemas by which editors complete and check it. It can learn the profile from real traffic.",
        footer = {
            "  brokercast init profile",
            "  brokercast init profile --from capture.jsonl",
            "  brokercast init profile --from mqtt://localhost:1883 --duration 5m",
            "  brokercast init campaign --out rivals.yaml"
        })
public final class InitCommand extends Subcommand {
    /** What can be written. */
    enum Template {
        PROFILE(
                "how your clients behave",
                "to put that load on a broker, run: brokercast load --broker embedded --clients 100 --profile "),
        CAMPAIGN("which brokers to compare, and how", "to compare them, run: brokercast run ");

        final String subject;
        final String next;

        Template(String subject, String next) {
            this.subject = subject;
            this.next = next;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "profile|campaign",
            description = "A profile (the default) says how clients behave. A campaign says which brokers to compare.")
    Template template = Template.PROFILE;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "A file that does not exist yet (default: profile.yaml or campaign.yaml).")
    @Nullable
    Path out;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Mixin
    CaptureOptions traffic = new CaptureOptions();

    @Override
    public Integer call() {
        boolean learns = traffic.given(console);
        console.given().refuse(template == Template.CAMPAIGN, "on a campaign", "--from");
        Path file = console.destinations.file(
                Objects.requireNonNullElse(out, Path.of(template + ".yaml")), "Name another file with --out.");
        if (learns) {
            return learn(file);
        }
        Documents.writeText(file, Documents.resource(InitCommand.class, template + ".yaml"));
        writeSchemas(file);
        return console.deliver(
                Report.of(
                        new PlainAnswer(
                                "Wrote " + file + ", which says " + template.subject
                                        + ". It runs as it is, and its comments say what to change.",
                                "An editor that knows JSON Schema completes and checks it, from " + template
                                        + ".schema.json beside it.",
                                template.next + PlainAnswer.word(file)),
                        Map.of("out", file.toString())),
                json);
    }

    private int learn(Path file) {
        Budget budget = console.budget(null);
        LearnedFleet fleet;
        try {
            fleet = traffic.capture(console, budget).learn();
        } catch (InputException e) {
            if (budget.interrupted()) {
                return console.noAnswer(budget);
            }
            throw e;
        }
        boolean interrupted = budget.interrupted();
        String text = fleet.yaml();
        readBack(text);
        Documents.writeText(file, text);
        writeSchemas(file);
        fleet.warnings().forEach(console::warn);
        return console.deliver(
                LearnedReport.of(fleet, file).ended(interrupted ? Report.Ending.INTERRUPTED : Report.Ending.WHOLE),
                json);
    }

    /** A profile that would be refused is our fault, and not the capture's. */
    @SuppressWarnings("UnusedException")
    private void readBack(String text) {
        Path draft = console.destinations.scratch("init").resolve("profile.yaml");
        Documents.writeText(draft, text);
        try {
            Profile.read(draft).scalable();
        } catch (InputException e) {
            // With this as its cause, it would be reported as bad input.
            throw new IllegalStateException("The learned profile is not valid: " + e.getMessage());
        }
    }

    private void writeSchemas(Path file) {
        // A campaign's schema refers to a profile's.
        for (Template part : EnumSet.of(Template.PROFILE, template)) {
            Path schema = file.resolveSibling(part + ".schema.json");
            if (!Files.exists(schema)) {
                Documents.writeText(schema, Documents.resource(InitCommand.class, part + ".schema.json"));
            }
        }
    }
}
