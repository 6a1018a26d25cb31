package org.brokercast.app.thesis;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Plots;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Ceiling;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment gave.
 *
 * @param stoppedEarly whether the budget ended the training
 * @param micros the time of one prediction in plain Java
 * @param predictions held-out operations: the true latency and the predicted one, in ms
 * @param ceiling the highest R² that its inputs allow; estimated for the usual mlp alone
 */
record Fit(
        ModelVariant experiment,
        Accuracy accuracy,
        boolean stoppedEarly,
        double micros,
        List<Coefficient> coefficients,
        List<List<Double>> predictions,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Ceiling ceiling) {
    private static final int MOST_POINTS = 300;

    Fit {
        Stream.of(experiment, accuracy).forEach(Objects::requireNonNull);
        coefficients = List.copyOf(coefficients);
        predictions = List.copyOf(predictions);
    }

    /** Trains, and keeps the model in the cell's folder. */
    static Fit of(ModelVariant experiment, Path cell, Campaign campaign) {
        Duration budget = campaign.train().budget();
        Training training = new Training(Recording.open(cell), experiment.learning(), campaign.seed(), Progress.SILENT);
        Training.Candidate fitted = training.fit(experiment.kind(), Budget.of(budget));
        Documents.write(cell.resolve("models").resolve(experiment.fileName()), fitted.model());
        if (experiment.equals(ModelVariant.of(ModelKind.MLP).heldOut())) {
            Documents.write(cell.resolve(ResultFolder.MODEL), fitted.model());
        }
        List<Training.Prediction> sample = fitted.predictions();
        int count = Math.min(MOST_POINTS, sample.size());
        return new Fit(
                experiment,
                fitted.model().accuracy(),
                fitted.stoppedEarly(),
                training.microsPerPrediction(fitted.model()),
                fitted.coefficients(),
                IntStream.range(0, count)
                        .mapToObj(i -> sample.get(i * sample.size() / count))
                        .map(p -> List.of(Plots.round(p.trueMs()), Plots.round(p.predictedMs())))
                        .toList(),
                experiment.equals(ModelVariant.of(ModelKind.MLP))
                        ? training.ceiling().orElse(null)
                        : null);
    }
}
