package org.brokercast.app;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.brokercast.bench.Bench;
import org.brokercast.bench.broker.BrokerEntry;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.cap.Enclosure;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.model.Documents;
import org.brokercast.model.Units;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Think;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Precision;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description =
                "Records a broker, learns a cost model, forecasts, and tests one forecast on the broker. Without options: embedded HiveMQ, capped if possible, with think times of 0..100ms.",
        footer = {"  brokercast run", "  brokercast run --broker mosquitto --cpu 5"})
final class RunCommand implements Callable<Integer> {
    private static final Cap CAP = new Cap(20);
    private static final Think THINK = new Think(0, 100);

    /** An uncapped broker would need thousands of clients at the usual think time, and they take long to simulate. */
    private static final Think THINK_WITHOUT_CAP = new Think(0, 20);

    private static final double ERROR_RATE = 0.05;

    /** The forecast that is tested is the one nearest to this, where it can be wrong on both sides. */
    private static final double TESTED_PROBABILITY = 0.7;

    private final Console console;

    /** The stages, each with its share of the budget. */
    private enum Stage {
        WARM_UP(0.22),
        RECORD(0.34),
        TRAIN(0.16),
        FORECAST(0.05),
        VERIFY(0.23);

        final double share;

        Stage(double share) {
            this.share = share;
        }
    }

    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder (default: brokercast-run-DATE-TIME).")
    @Nullable
    Path out;

    @Option(
            names = "--model",
            paramLabel = "KIND",
            description = "queue, linear or mlp (default: the better of queue and linear).")
    @Nullable
    Kind kind;

    @Option(names = "--budget", paramLabel = "TIME", description = "Of all stages together (default: 280s).")
    Duration budget = Duration.ofSeconds(280);

    @Mixin
    ProfileOptions profile;

    @Mixin
    CommonOptions common;

    RunCommand(Console console) {
        this.console = console;
    }

    /** All that a run prints. */
    record Result(
            RecordingView recording,
            TrainingView training,
            @JsonUnwrapped ForecastView forecast,
            VerificationView verification) {
        String text() {
            return String.join(
                    "\n",
                    recording.text(),
                    training.text(),
                    forecast.text(),
                    verification.text().strip());
        }
    }

    @Override
    public Integer call() {
        broker.name = Objects.requireNonNullElse(broker.name, "embedded");
        BrokerEntry.Resolved target = broker.resolve(console);
        BrokerSpec spec = target.spec();

        Path folder = out == null ? Destination.dated("run") : Destination.emptyFolder(out);
        if (broker.cap == null && spec.cappable()) {
            broker.cap = CAP;
        } else if (broker.cap == null && spec.launched()) {
            console.warn("The broker runs uncapped. " + Enclosure.REMEDY + ".");
        }
        Profile asked = profile.orElse(Profile.DEFAULT.withThink(
                spec.launched() && (broker.cap == null || !broker.cap.limits()) ? THINK_WITHOUT_CAP : THINK));
        Duration warmup = begin(Stage.WARM_UP);
        broker.warmup = Objects.requireNonNullElse(broker.warmup, warmup);
        Result result;
        try (Bench bench = broker.start(target, asked, common.seed, folder, console)) {
            result = pipeline(bench, bench.settings().profile(), folder);
        }
        Documents.write(folder.resolve("result.json"), result);
        console.result(common.json, result, result.text() + "\n\nSaved in " + folder + ".");
        return ExitCode.DONE;
    }

    private Result pipeline(Bench bench, Profile asked, Path folder) {
        Recording recording = Recorder.record(bench, Plan.explore(begin(Stage.RECORD)), folder.resolve("recording"));
        Training.Choice choice = new Training(recording, common.seed, begin(Stage.TRAIN), console).choose(kind);
        Documents.write(folder.resolve("model.json"), choice.chosen().model());

        Questions questions = Questions.from(recording);
        Precision precision = questions.affordable(asked, begin(Stage.FORECAST));
        ForecastView forecasts = ForecastView.of(
                Forecaster.of(choice.chosen().model()), questions, asked, precision, common.seed, console);

        Duration time = begin(Stage.VERIFY);
        Forecast tested = Collections.min(
                forecasts.forecasts(), Comparator.comparingDouble(f -> Math.abs(f.probability() - TESTED_PROBABILITY)));
        Claim claim = Claim.forecast(tested.probability(), VerifyCommand.FORECAST_MARGIN, ERROR_RATE, ERROR_RATE);
        console.note(Verifier.announce(claim, tested.clients(), tested.withinMs(), asked, time));
        Verification verification = Verifier.verify(
                bench, claim, tested.clients(), tested.withinMs(), time, folder.resolve("verification"));
        return new Result(
                RecordingView.of(recording),
                TrainingView.of(choice),
                forecasts,
                new VerificationView(verification, null, tested));
    }

    /** Announces a stage, and returns its budget. */
    private Duration begin(Stage stage) {
        double later = Arrays.stream(Stage.values())
                .skip(stage.ordinal() + 1L)
                .mapToDouble(next -> next.share)
                .sum();
        console.stage(
                "[" + (stage.ordinal() + 1) + "/" + Stage.values().length + "]",
                Units.ofMs(later * Units.toMs(budget)));
        return Units.ofMs(stage.share * Units.toMs(budget));
    }
}
