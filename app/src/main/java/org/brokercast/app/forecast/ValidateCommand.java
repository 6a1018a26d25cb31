package org.brokercast.app.forecast;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.PrecisionOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.view.ValidationView;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.Budget;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Precision;
import org.brokercast.smc.train.Training;
import org.brokercast.smc.train.Validation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "validate",
        description =
                "Tells how far forecasts are off for a broker, by holding them against real loads that no model saw.",
        footer = {
            "  brokercast validate --broker mosquitto --cpu 5 --out val",
            "  brokercast validate --from val --models queue"
        })
public final class ValidateCommand extends Subcommand {
    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the recording, validation.json and a report.")
    @Nullable
    Path out;

    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "Score a stored recording again, instead of making one.")
    @Nullable
    Path from;

    @Option(
            names = "--train-on",
            paramLabel = "RECORDING",
            description = "Train on this recording instead, which may have another plan or cap.")
    @Nullable
    Path trainOn;

    @Option(
            names = "--models",
            split = ",",
            paramLabel = "KIND",
            description = "The kinds to score (default: queue,linear,mlp).")
    @Nullable
    List<ModelKind> kinds;

    @Option(
            names = {"--budget", "--duration"},
            paramLabel = "TIME",
            description = "Of the recording (default: 12m). Under half of it is training data.")
    Duration duration = Defaults.VALIDATE_BUDGET;

    @Mixin
    ProfileOptions profile;

    @Mixin
    PrecisionOptions precision;

    @Mixin
    LiveOptions watching;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        Precision exactness = precision.orElse(Precision.DEFAULT);
        Recording other = trainOn == null ? null : Recording.open(trainOn);
        Recording stored = stored();
        Cap cap = stored != null ? stored.setup().broker().cap() : Objects.requireNonNullElse(broker.cap(), Cap.NONE);
        List<ModelKind> scored =
                kinds(other == null || other.setup().broker().cap().equals(cap));
        Recording recording = stored != null ? stored : record(Objects.requireNonNull(out));
        if (other != null) {
            other.setup().broker().mixedPaths(recording.setup().broker()).ifPresent(console::warn);
        }
        Training training =
                new Training(Objects.requireNonNullElse(other, recording), Learning.DEFAULT, common.seed, console);
        Budget time = Budget.untilInterrupt(null);
        BiFunction<ModelKind, Budget, StoredModel> models = (kind, left) ->
                training.fit(kind, left.atMost(Defaults.TRAIN_BUDGET)).model();
        Validation validation = Validation.of(recording, scored, models, exactness, common.seed, time, console);
        // This clears an interrupt, which would otherwise close the file as it is written.
        boolean interrupted = time.interrupted();
        if (!interrupted && time.cutShort()) {
            console.warn(
                    "A model was scored as it stood after " + Units.clock(Defaults.TRAIN_BUDGET) + " of training.");
            // The scores are whole, and a longer --budget would not train for longer.
            time = Budget.untilInterrupt(null);
        }
        if (out != null && time.cutShort()) {
            console.note("The recording is saved. 'brokercast validate --from " + out + "' scores it in full.");
        }
        if (validation.scores().isEmpty()) {
            return console.noAnswer(time);
        }
        Report report = new ValidationView(recording, validation)
                .report()
                .noting(console.notices())
                .within(time);
        if (out != null) {
            ReportFiles.writeJson(out.resolve(ValidationView.FILE), report.json());
        }
        return console.deliver(report, common.json, out);
    }

    private List<ModelKind> kinds(boolean sameCap) {
        if (kinds == null) {
            return sameCap ? List.of(ModelKind.QUEUE, ModelKind.LINEAR, ModelKind.MLP) : List.of(ModelKind.QUEUE);
        }
        if (!sameCap && kinds.stream().anyMatch(kind -> kind != ModelKind.QUEUE)) {
            throw new InputException(
                    "Only queue can be trained under one cap and scored under another. Use --models queue.");
        }
        return kinds.stream().distinct().toList();
    }

    private @Nullable Recording stored() {
        boolean recordingOptions = profile.changesMessages()
                || Stream.of(out, broker.name, broker.cap(), profile.name, profile.think)
                        .anyMatch(Objects::nonNull);
        if (from == null ? out == null : recordingOptions) {
            throw new InputException(
                    "Give either --broker and --out, to record, or --from without them, to score a stored recording.");
        }
        console.given()
                .refuseAllBut(
                        from != null,
                        "with --from, which records nothing",
                        "--from",
                        "--train-on",
                        "--models",
                        "--epsilon",
                        "--delta",
                        "--seed");
        return from == null ? null : Recording.open(from);
    }

    private Recording record(Path folder) {
        BrokerEntry.Resolved target = broker.resolve(console);
        console.given()
                .refuseUnusedSpeed(
                        Objects.requireNonNullElse(broker.cap(), Cap.NONE).limits(),
                        target.spec().launched());
        return watching.measure(
                target,
                broker.settings(target, profile.orElse(Profile.DEFAULT), common.seed, console),
                console.destinations.folder(folder),
                folder,
                console,
                bench -> Recorder.record(bench, Plan.validation(duration), folder));
    }
}
