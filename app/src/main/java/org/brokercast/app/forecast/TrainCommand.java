package org.brokercast.app.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.view.TrainingView;
import org.brokercast.model.Budget;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Ceiling;
import org.brokercast.model.learning.Learning;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "train",
        description =
                "Learns from a recording what each operation costs the broker. With that cost model, other loads can be forecast.",
        footer = "  brokercast train rec --out model.json")
public final class TrainCommand extends Subcommand {
    @Mixin
    RecordingOptions source;

    @Option(
            names = "--model",
            paramLabel = "KIND",
            description = "${COMPLETION-CANDIDATES} (default: the better of queue and linear, by simulated runs).")
    @Nullable
    ModelKind kind;

    @Option(names = "--out", required = true, paramLabel = "FILE", description = "Where the model goes.")
    Path out;

    @Option(names = "--overwrite", description = "Replace that file if it exists.")
    boolean overwrite;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "When to stop, and save the best model so far (default: 5m).")
    Duration budget = Defaults.TRAIN_BUDGET;

    @Mixin
    LearningOptions learning;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        if (Files.isDirectory(out) || (Files.exists(out) && !overwrite)) {
            throw new InputException(out + " exists. Choose another --out"
                    + (Files.isDirectory(out) ? ", which names a file." : ", or add --overwrite."));
        }
        Learning how = learning.of(kind);
        if (!overwrite) {
            console.destinations.file(out, "Choose another --out, or add --overwrite.");
        }
        Training training = new Training(source.open(console), how, common.seed, console);
        Budget time = console.budget(budget);
        Training.Choice choice = training.choose(kind, time);
        // This clears an interrupt, which would otherwise close the file as it is written.
        time.interrupted();
        Documents.write(out, choice.chosen().model());
        TrainingView view = TrainingView.of(choice);
        String table = view.coefficients().isEmpty() ? "" : "\n" + TrainingView.table(view.coefficients());

        ObjectNode document = (ObjectNode) Documents.toTree(view);
        String ceiling = "";
        if (how.asThesis() && !time.interrupted()) {
            Optional<Ceiling> highest = training.ceiling();
            highest.ifPresent(found -> document.set("ceiling", Documents.toTree(found)));
            ceiling = highest.map(found -> Units.format(
                            "%nThe inputs of a single operation allow an R² of about %.3f at most, and %.3f without what rows of one moment have in common.",
                            found.r2(), found.r2Apart()))
                    .orElse("");
        }
        return console.deliver(
                Report.of(view.answer(out), document)
                        .with(Section.plain(view.text() + table + ceiling))
                        .within(time),
                common.json);
    }
}
