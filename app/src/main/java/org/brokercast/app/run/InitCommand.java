package org.brokercast.app.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description =
                "Writes a commented profile or campaign to start from, with the JSON Schemas by which editors complete and check it.",
        footer = {"  brokercast init profile", "  brokercast init campaign --out rivals.yaml"})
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

    @Override
    public Integer call() {
        Path file = console.destinations.file(
                Objects.requireNonNullElse(out, Path.of(template + ".yaml")), "Name another file with --out.");
        Documents.writeText(file, Documents.resource(InitCommand.class, template + ".yaml"));
        // A campaign's schema refers to a profile's.
        for (Template part : EnumSet.of(Template.PROFILE, template)) {
            Path schema = file.resolveSibling(part + ".schema.json");
            if (!Files.exists(schema)) {
                Documents.writeText(schema, Documents.resource(InitCommand.class, part + ".schema.json"));
            }
        }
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
}
